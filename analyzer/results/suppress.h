/* Comments of the form "pteflow-ignore RULE: reason". docs/baselines.md describes them. */
#pragma once

#include "results/results.h"

/* Findings about the comments themselves have this engine, and one of these rules. */
#define SUPPRESSION_ENGINE "comments"
#define BAD_SUPPRESSION "bad-suppression"
#define STALE_SUPPRESSION "stale-suppression"

/* Marks the findings that a comment silences, and adds one for each comment that is malformed or
 * silences nothing. `rules` has the interned ids that exist. The findings must be sorted. */
void results_suppress(Results *results, const GPtrArray *rules, SourceReader read,
                      const void *context);
