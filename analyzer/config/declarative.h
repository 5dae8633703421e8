/*
 * A stranger's change to a Kconfig file or a makefile, cut down to what only declares: options,
 * lists of objects and plain flags. The tree's own tools can then read it and run nothing new.
 */
#pragma once

#include "base/base.h"

bool is_kconfig(const char *path);
bool is_makefile(const char *path);

/* The text to give the tools in place of `changed`. `trusted` is the base's, or "". Appends to
 * `refused` the number of each line that is left out, or 0 if one could not be removed. */
char *declarative_part(const char *path, const char *trusted, const char *changed, GArray *refused);
