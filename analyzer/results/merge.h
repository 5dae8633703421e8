/* Makes one list of the runs of several configurations. */
#pragma once

#include "results/results.h"

/* `runs` holds Results, and `paths` says where each was read from. */
Results *results_merge(const GPtrArray *runs, char *const *paths, GError **error);

#define UNNAMED_CONFIGURATION "unnamed"

/* A short name, such as "defconfig", or "debug" for /builds/debug/.config. */
const char *configuration_name(const Results *results);
