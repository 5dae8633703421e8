/* Makes one list of the runs of several configurations. */
#pragma once

#include "results/results.h"

/* `runs` holds Results, and `paths` says where each was read from. */
Results *results_merge(const GPtrArray *runs, char *const *paths, GError **error);

/* A short name, such as "defconfig", or "debug" for /builds/debug/.config; NULL if there is none.
 */
const char *configuration_name(const Results *results);
