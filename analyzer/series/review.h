/* Checks every state of a series, and says what each patch does. */
#pragma once

#include "series/build_files.h"
#include "series/pieces.h"

typedef struct {
    Results *(*check)(void *context, GError **error); /* of the state that the build shows */
    /* A build with these files replaced, which may be NULL. It lasts until the next is opened. */
    Build *(*open_build)(void *context, GHashTable *replaced, GError **error);
    void *context;
    Files *files;
    Pattern *vocabulary; /* the words that have to do with entries */
    const BuildPolicy *policy;
    bool follows_build;      /* the series' changes to the build take effect */
    bool sees_code;          /* the check tells which lines were compiled */
    GPtrArray *pieces;       /* their states are raised to what this review reaches */
    unsigned *new_unknowns;  /* counts the stores that a patch turns unknown or adds as such */
    bool trust_suppressions; /* also those that the series adds */
    bool lines_at_tip; /* a finding that lasts is given as in the last state, not after its patch */
} Reviewer;

/* The findings are those that the series brings in; the coverage is that of its last state. `build`
 * is the one for the tree's own files. */
Results *review_series(Series *series, Build *build, const Reviewer *reviewer, GError **error);
