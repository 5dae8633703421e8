/* The findings file. docs/output.md describes it; stored files must stay readable. */
#pragma once

#include "results/results.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

json_t *results_to_json(const Results *results);
/* Gives back all but the tree, the explanations, the compiled lines, the findings' sources and the
 * proved rules of a store. */
Results *results_from_json(const json_t *root, GError **error);
/* Reads such a file. An error names it. */
Results *results_load(const char *path, GError **error);

/* The parts. Strings that are read are interned, and an error names the key at fault. */

/* NULL gives null, and bytes that are not UTF-8 are replaced. */
json_t *text_to_json(const char *text);
json_t *texts_to_json(const GPtrArray *texts);
json_t *notes_to_json(const GArray *notes);
json_t *finding_to_json(const Finding *finding);

/* These read object[key]. An absent or null one gives NULL, 0 or nothing; lists are appended to. */
bool text_from_json(const json_t *object, const char *key, const char **text, GError **error);
bool texts_from_json(const json_t *object, const char *key, GPtrArray *texts, GError **error);
bool notes_from_json(const json_t *object, const char *key, GArray *notes, GError **error);
bool findings_from_json(const json_t *object, const char *key, GPtrArray *findings, GError **error);
/* Calls `read` for each item of the list. */
typedef bool (*ItemReader)(const json_t *item, void *target, GError **error);
bool list_from_json(const json_t *object, const char *key, ItemReader read, void *target,
                    GError **error);

/* These fail if the key is absent. */
bool required_from_json(const json_t *object, const char *key, const char **text, GError **error);
bool choice_from_json(const json_t *object, const char *key, const char *const *names,
                      unsigned *index, GError **error);
