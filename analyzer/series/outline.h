/* What stands on each line of a C file. */
#pragma once

#include "base/pattern.h"
#include "config/tree.h"

typedef struct {
    const char *text;             /* runs on to the end of the file */
    const char *function, *macro; /* the definition that its words belong to; interned, or NULL */
    bool has_words, has_vocabulary;
} SourceLine;

typedef struct {
    char *text;
    GArray *lines; /* SourceLine, from line 0, which is empty */
} Outline;

/* NULL unless the file is C. */
Outline *outline_read(const Tree *tree, const char *file, Pattern *vocabulary);
void outline_free(Outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)
/* Beyond the end, the last line. */
const SourceLine *outline_line(const Outline *outline, unsigned number);
