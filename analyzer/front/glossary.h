/* The definitions in a file and the words that each uses, from its text alone. */
#pragma once

#include "base/scan.h"

/* A macro, or in a header an inline function or a prototype. */
typedef struct Defined {
    Span name;
    Digest hash;
    GArray *words;       /* Digest */
    GSList *pastes;      /* a glob for each name that a macro joins with ## */
    unsigned body;       /* the offset after an inline function's opening brace, or 0 */
    unsigned start, end; /* offsets; both 0 for a macro */

    /* For whoever follows the words. */
    bool is_reached;
    struct Defined *namesake;
} Defined;

typedef struct {
    const char *path;
    char *text; /* NULL if the file cannot be read */
    size_t size;
    GPtrArray *definitions;
    GArray *other_words; /* Digest: those of all else in the file */
} Glossary;

/* Takes the text, which must end in a NUL. */
Glossary *glossary_new(const char *path, char *text, size_t size);
void glossary_free(void *pointer);
