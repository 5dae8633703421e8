/* The model's table of names: their spellings, and where they are defined. */
#pragma once

#include "model/model.h"

/* Lists the model's `names`, and gives its other lists every spelling of them. */
bool list_tree_names(Model *model, GError **error);
/* False if the model means only a definition in other files by this name. */
bool is_in_scope(const Model *model, const char *name, const char *file);
/* Whether the C text has the word. */
bool has_word(const char *text, const char *word);
/* One pattern that matches any of the expressions. */
bool compile_names(const GPtrArray *names, const char *before, const char *after, Written at,
                   Pattern **pattern, GError **error);
