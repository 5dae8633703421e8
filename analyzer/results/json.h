/* The findings file. docs/output.md describes it; stored files must stay readable. */
#pragma once

#include "results/results.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

json_t *results_to_json(const Results *results);
/* Gives back all but the tree, the explanations, the compiled lines, the findings' sources and the
 * proved rules of a store. */
Results *results_from_json(const json_t *root, GError **error);
/* Reads such a file. An error names it. */
Results *results_load(const char *path, GError **error);

/* The parts, for other formats. */

/* NULL gives null, and bytes that are not UTF-8 are replaced. */
json_t *text_to_json(const char *text);
json_t *texts_to_json(const GPtrArray *texts);
json_t *notes_to_json(const GArray *notes);
json_t *finding_to_json(const Finding *finding);
/* Adds the map's keys to the findings file, or to one of its patches. */
void map_to_json(const Map *map, json_t *root);
