/* The lines in which the flow engine found code: not those in an #if arm that is off. */
#pragma once

#include "base/base.h"

/* Interned file, relative to the tree -> GByteArray with a bit for each line. */
typedef GHashTable CompiledLines;

CompiledLines *compiled_new(void);
GByteArray *compiled_file(CompiledLines *lines, const char *file);
void compiled_add(GByteArray *file, unsigned line);
/* Whether there is code in any of these lines. */
bool compiled_within(CompiledLines *lines, const char *file, unsigned first, unsigned last);
