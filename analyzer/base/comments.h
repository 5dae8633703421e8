/* Tells the comments in C source from the code. */
#pragma once

#include "base/base.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define PROSE_STARTS "/\"'"

/* For one of PROSE_STARTS: the end of the comment or literal that starts there, or NULL. */
const char *prose_end(const char *at);

/* A copy with spaces for the comments. Every other byte, and each line end, keeps its offset. */
char *without_comments(const char *source);

/* The start of the first comment from `code` on, or NULL. *end is set to the byte after it. */
const char *next_comment(const char *code, const char **end);
