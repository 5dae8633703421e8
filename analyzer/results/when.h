/* A finding's condition, as the findings file has it: "a, b; or c" holds if a and b do, or if c
 * does. Only this module takes that notation apart. */
#pragma once

#include "base/base.h"

#define WHEN_ALWAYS "always"
#define WHEN_AND ", "
#define WHEN_OR "; or "

/* Takes NULL too. */
bool when_restricts(const char *when);
char **when_alternatives(const char *when);
char **when_terms(const char *alternative);
/* Interned. Each may be NULL, for a condition that is not known. */
const char *when_either(const char *first, const char *second);
