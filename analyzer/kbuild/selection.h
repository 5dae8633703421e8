/* The files and folders that a check is to report on. */
#pragma once

#include "kbuild/build.h"

typedef struct Selection {
    const Build *build;
    GPtrArray *paths;  /* absolute, interned and without links */
    GPtrArray *beside; /* if one is a module's folder, the files that it compiles from elsewhere */
    GHashTable *answers; /* by the name of a file */
} Selection;

Selection *selection_new(const Build *build, GPtrArray *paths);
void selection_free(Selection *selection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Selection, selection_free)

/* Whether the file at `path` is `selected` or lies in it. */
bool lies_in_selected(const Build *build, const char *path, const char *selected);
/* For an interned name from build_relative(). Without a selection, every file is in it. */
bool selection_has(const Selection *selection, const char *file);
