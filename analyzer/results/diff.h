/* A diff as git prints it, line by line. Paths are interned. */
#pragma once

#include "base/where.h"

typedef enum { DIFF_HUNK = '@', DIFF_KEPT = ' ', DIFF_ADDED = '+', DIFF_REMOVED = '-' } DiffKind;

typedef struct {
    DiffKind kind;
    unsigned old_line, new_line; /* on a side that lacks this line, the next line there */
    const char *text;            /* with its first column, without its end */
} DiffLine;

typedef struct {
    const char *old_path, *new_path; /* NULL for a new file, and for a deleted one */
    const char *heading;             /* its "diff --git" line */
    GArray *lines;                   /* DiffLine */
} DiffFile;

typedef struct {
    GPtrArray *files; /* DiffFile */
    char *text;
} Diff;

Diff *diff_read(const char *text);
void diff_free(Diff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diff, diff_free)

static inline const DiffLine *diff_line(const DiffFile *file, unsigned index)
{
    return &g_array_index(file->lines, DiffLine, index);
}

/* The changes that lead to this file, or NULL. */
const DiffFile *diff_file(const Diff *diff, const char *new_path);

/* Where a place was before the change. Its line is 0 if the change wrote that line. */
Where diff_origin(const Diff *diff, Where place);
