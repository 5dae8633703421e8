/* Follows the arms of #if in C text whose comments are blanked. It evaluates nothing. */
#pragma once

#include "base/base.h"

/* A line, with those that continue it. */
typedef struct {
    size_t start, end;     /* the end is after the line break */
    unsigned first, last;  /* counting from 1 */
    const char *directive; /* what follows the #, or NULL for a line of another kind */
} CodeLine;

/* Steps on from *line, which starts out zeroed. */
bool next_code_line(const char *code, CodeLine *line);

/* An #if, #elif or #else, which stands for the arm that it opens, or an #endif. */
typedef struct Conditional {
    CodeLine line;
    bool is_endif;
    unsigned arm_end;                  /* the line of the one that ends its arm, or UINT_MAX */
    const struct Conditional *earlier; /* the arm that it ends */
    const struct Conditional *outer;   /* the arm in which its #if stands */
} Conditional;

/* Conditional, in the order of the text, into which they point. */
GPtrArray *find_conditionals(const char *code);
/* How many start above the line. */
unsigned conditionals_above(const GPtrArray *conditionals, unsigned line);
/* The innermost arm, or NULL. A conditional's own line lies in the arm before it. */
const Conditional *arm_around(const GPtrArray *conditionals, unsigned line);
