/* What the formats for code hosts share. */
#pragma once

#include "reports/report.h"
#include "results/json.h"

typedef struct {
    const Finding *finding;
    const char *patches; /* of a series: which patch brings it in, and which mends it; or NULL */
} Entry;

/* Entry: the findings that are not fixed. The new and the severe come first, so that a limit cuts
 * off what matters least. */
GArray *rank_findings(const Results *results);
/* The message, then the machines, configurations and patches, as one line. */
char *entry_headline(const Entry *entry);
/* The hosts want a file and a line for everything. */
Where place_for_host(Where where);
/* What a report says when a limit cuts it short. */
const char *left_out(unsigned count);
/* Takes the value. */
void write_json(json_t *value, size_t flags, GString *out);
