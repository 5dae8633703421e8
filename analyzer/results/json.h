/* The findings file. docs/output.md describes it; stored files must stay readable. */
#pragma once

#include "results/results.h"

json_t *results_to_json(const Results *results);
