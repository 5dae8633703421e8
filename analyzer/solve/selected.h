/* What of an analysis has to do with the files that are selected for the report. */
#pragma once

#include "solve/schedule.h"

bool is_selected(const Analysis *analysis, const Entity *function);

/* The finding that a draft ends in may lie elsewhere and show the trace of another. So this adds
 * the draft's own spot in the selection to its places. */
void tie_drafts_to_selection(const Survey *survey);
/* Once the drafts are finished: takes out those that a finding names anyway. */
void drop_needless_ties(const Analysis *analysis);
