/* Gives the model's flags and facts the values that their probes have in this build. */
#pragma once

#include "bind/analysis.h"

/* Also lists the machines that the facts allow. */
bool bind_values(Analysis *analysis, GError **error);
