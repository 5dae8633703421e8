/* The replacements that users write: \0, \1, \g<1> and \g<name> for groups, C's escapes for
 * characters, and Perl's \l, \u, \L, \U and \E for letter case. */
#pragma once

#include "base/base.h"

/* The same for pattern_replace(), interned. */
const char *translate_replacement(const char *written, GError **error);
