/* What of an analysis has to do with the files that are selected for the report. */
#pragma once

#include "bind/analysis.h"

bool is_selected(const Analysis *analysis, const Entity *function);

/* The finding that a draft ends in may lie elsewhere and show the trace of another. So this adds
 * the draft's own spot in the selection to its places. Returns those spots, as Where. */
GArray *tie_drafts_to_selection(const Analysis *analysis);
/* Once the drafts are finished: takes out those that a finding names anyway. */
void drop_needless_ties(const Analysis *analysis, const GArray *ties);
