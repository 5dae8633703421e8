/* The definitions in a file and the words that each uses, from its text alone. */
#pragma once

#include "base/scan.h"

/* A macro, or in a header an inline function or a prototype. */
typedef struct Definition {
    Span name;
    Digest hash;
    GArray *words;       /* Digest */
    GSList *pastes;      /* a glob for each name that a macro joins with ## */
    unsigned start, end; /* offsets; both 0 for a macro */

    /* For whoever follows the words. */
    bool is_reached;
    struct Definition *namesake;
} Definition;

typedef struct {
    const char *path;
    char *text; /* NULL if the file cannot be read */
    size_t size;
    GPtrArray *definitions;
    GArray *other_words; /* Digest: those of all else in the file */
} Outline;

Outline *outline_read(const Files *disk, const char *path);
void outline_free(void *pointer);
