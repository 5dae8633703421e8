/*
 * A series as one git tree for each state. Patches are applied to an index of our own, so no path
 * that they name is ever created; the analysis sees their files through stand-ins.
 */
#pragma once

#include "config/settings.h"
#include "config/tree.h"
#include "kbuild/build.h"
#include "results/results.h"
#include "series/git.h"

typedef struct {
    const char *tree, *input;
    const char *cache; /* where a copy of the base may be kept, or NULL */
    unsigned revision; /* 0 for the highest */
    bool as_given;     /* takes every mail with a diff, in the order of the input */
} SeriesRequest;

typedef struct {
    PatchOrigin origin;
    const char *tree;    /* the state after it */
    GPtrArray *parents;  /* the states before it; a merge has several */
    GPtrArray *changes;  /* Change; empty for a merge */
    const char *diff;    /* empty for a merge */
    GPtrArray *left_out; /* the binary files whose change the mail does not hold */
} Patch;

typedef struct {
    SeriesRequest request;
    Work *work;
    GPtrArray *patches; /* Patch, parents first */
    GArray *notes;      /* Note: what was chosen or skipped on the way */
    const char *base;   /* the state that the build is opened in */

    /* base.c */
    const char *base_commit; /* NULL if the base is the tree as it is */
    bool base_is_trusted;    /* its makefiles may run */
    GPtrArray *to_base;      /* Change: from the user's tree to the base */
    const char *copy;        /* of the base, once it is needed */
    int copy_lock;

    /* trees.c */
    GHashTable *trees; /* state -> Tree */

    /* state.c */
    Build *build;
    Files *files;
    Settings *settings;     /* of the build, or NULL */
    bool follows_makefiles; /* the build is made from those of the state */
    const char *state;
    GHashTable *set_aside; /* path -> GPtrArray of Command, for files that the state lacks */
} Series;

/* Reads the whole series and applies it, so that bad input fails before any analysis. */
Series *series_open(const SeriesRequest *request, GError **error);
void series_close(Series *series);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Series, series_close)

/* Every path that a patch touches, sorted. */
GPtrArray *series_paths(const Series *series);

/* base.c: a checkout may have the series applied, and must then not be what runs or decides. */

/* Fails if the checkout brings files of its own into the cache. Call it first. */
bool series_guard_cache(const Series *series, GError **error);
/* If the user's path is one that differs from the base, points it at the base's version. */
bool series_guard_path(Series *series, const char **path, GError **error);
/* Likewise for request->tree, and with it the tree's own configuration. */
bool series_guard_build(Series *series, BuildRequest *request, GError **error);

/* Whether make neither reads nor runs a file of this name. */
bool is_inert(const char *path);

/* trees.c */

/* `root` is the tree that make runs in. */
bool series_read_trees(Series *series, const char *root, GError **error);
Tree *series_tree(const Series *series, const char *state);
Tree *series_last_tree(const Series *series);

/* state.c */

/* Makes the build show the base. */
void series_attach(Series *series, Build *build, Files *files);
/* Takes all that back, so that another build can be opened. */
bool series_detach(Series *series, GError **error);
/* Makes it show another state. */
bool series_enter(Series *series, const char *state, GError **error);
/* Whether a command compiles this C file, or one beside it that includes it. */
bool series_compiles(const Series *series, const char *file);
