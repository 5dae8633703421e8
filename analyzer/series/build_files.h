/* What a series changes in the build, as files for kbuild to read in place of the tree's own. */
#pragma once

#include "series/series.h"

typedef struct {
    const char *arch;        /* its folder in arch/ */
    Pattern *header_sources; /* C that `make prepare` turns into headers */
    Pattern *header_tables;  /* data that the tree's scripts turn into headers */
    bool is_trusted;         /* all changes are given as they are, and may run */
} BuildPolicy;

bool is_build_file(const BuildPolicy *policy, const char *path);

/* For BuildRequest.replaced, or NULL if the state builds like the tree. The digest is the same for
 * states that one build can serve. */
GHashTable *find_build_files(const Series *series, const BuildPolicy *policy, const char *state,
                             Digest *digest);

/* Appends the lines of a build file that are more than data; a 0 for each that cannot be removed.
 * False if the file is no data at all. */
bool find_refused_lines(const Tree *tree, const BuildPolicy *policy, const char *path,
                        GArray *lines);
