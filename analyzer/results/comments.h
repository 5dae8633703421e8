/* Tells the comments in C source from the code. */
#pragma once

#include "base/base.h"

/* A copy with spaces for the comments. Every other byte, and each line end, keeps its offset. */
char *without_comments(const char *source);

/* The start of the first comment from `code` on, or NULL. *end is set to the byte after it. */
const char *next_comment(const char *code, const char **end);
