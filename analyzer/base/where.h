#pragma once

#include "base/base.h"

/* A place in the source. The strings are interned, and the file is relative to the tree. */
typedef struct {
    const char *file, *function;
    unsigned line, column;
} Where;

static inline int where_compare(const Where *a, const Where *b)
{
    int order = g_strcmp0(a->file, b->file);
    if (!order)
        order = (a->line > b->line) - (a->line < b->line);
    return order ? order : (a->column > b->column) - (a->column < b->column);
}
