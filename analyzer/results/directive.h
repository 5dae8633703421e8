/* Finds the suppression comments of one file, and the code that each one is about. */
#pragma once

#include "base/base.h"

typedef struct {
    unsigned first, last;
} LineRange;

typedef struct {
    unsigned line, column;
    GPtrArray *rules;   /* interned, in lower case; empty if the comment is malformed */
    const char *reason; /* may be empty */
    LineRange covered;
    LineRange arm; /* between the conditionals around it; first is 0 outside any */
} Directive;

/* Directive, in the order of the file. */
GArray *find_directives(const char *source);
bool mentions_directive(const char *text);
