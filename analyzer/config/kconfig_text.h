/* A Kconfig file as its statements: without comments and help texts, and each on one line. */
#pragma once

#include "base/base.h"

typedef struct {
    char *text;       /* without the blanks around it */
    const char *rest; /* after the first word */
    unsigned line;
} Statement;

/* Statement */
GArray *read_statements(const char *text);
bool statement_is(const Statement *statement, const char *keyword);
/* The text with the replacement for each $(...), in the syntax of pattern_replace(). */
char *without_macros(const char *text, const char *replacement);
