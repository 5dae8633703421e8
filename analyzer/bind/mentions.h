/* Places in the build's text, from the word index. Macros have no others. */
#pragma once

#include "bind/analysis.h"

Where mention_where(const Analysis *analysis, const Mention *mention);
/* The definition in a header that this build reads, or NULL. */
const Mention *find_macro(const Analysis *analysis, const char *name);
