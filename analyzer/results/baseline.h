/* Sets findings against those of a stored run. */
#pragma once

#include "results/results.h"

/* Gives the findings that the baseline has its fingerprints and STANDING_OLD. */
void baseline_mark_old(const Results *baseline, Results *results);
/* After that, appends those of the baseline that were not found again. */
void baseline_add_missing(const Results *baseline, Results *results);
