/* Macro definitions, read from the text. */
#pragma once

#include "load/index.h"

/* The architecture's headers sort first; later definitions are generic fall-backs. */
const Mention *first_mention(Index *index, const char *name, WordRole role);

/* The definitions through which a macro expands to one whose name matches, that one included.
 * Empty if it does not. The caller frees the array. */
GPtrArray *macro_chain(Index *index, const char *name, Pattern *wanted);
