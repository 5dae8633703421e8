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

/* The same for states that one build can serve, and 0 for those that build like the tree. */
Digest digest_build_files(const Series *series, const BuildPolicy *policy, const char *state);
/* For BuildRequest.replaced. Unless they are asked for or make a header, sources stay as in the
 * base and new ones are empty. That is safer, and the next version of the series finds the same
 * build. */
GHashTable *find_build_files(const Series *series, const BuildPolicy *policy, const char *state,
                             bool with_sources);

/* Appends the lines of a build file that are more than data; a 0 for each that cannot be removed.
 * False if the file is no data at all. */
bool find_refused_lines(const Tree *tree, const BuildPolicy *policy, const char *path,
                        GArray *lines);
