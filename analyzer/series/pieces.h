/*
 * The code that a series changes, cut into pieces that are each built or left out as a whole. The
 * configurations are chosen for them, and the report says which ones none has analysed.
 */
#pragma once

#include "series/build_files.h"

/* What the model says about page tables in text. */
typedef struct {
    Pattern *parsed;   /* the words for which a file is parsed */
    Pattern *related;  /* those and others that have to do with entries */
    Pattern *stores;   /* a line that writes one */
    Pattern *paths;    /* files in which every line has to do with them */
    GPtrArray *arches; /* the folders in arch/ that have a model */
} Topic;

/* What a configuration makes of a piece. The best of all counts. */
typedef enum {
    PIECE_FILE_OFF,
    PIECE_CODE_OFF,
    PIECE_DEAD,
    PIECE_UNPARSED,
    PIECE_ANALYSED
} PieceState;

/* Changed lines of one function and one arm of an #if. Lines are those after its patch. */
typedef struct {
    const Patch *patch;
    unsigned patch_index;
    Where where;
    unsigned lines;                 /* a rewritten one counts once */
    unsigned removed;               /* of those, the ones that no added line has replaced yet */
    const char *arms, *branch;      /* the conditions for it, within its file */
    unsigned arm_first, arm_end;    /* of the innermost arm, or of the file */
    bool arm_acts, arm_names_flags; /* it has statements; some with words that get a file parsed */
    bool concerns_entries, stores;
    bool is_of_build; /* a whole Kconfig file, makefile or the like, which counts for no lines */
    GString *diff;    /* its lines with their + and - */
    PieceState state;
} Piece;

/* Piece, in the order of the series. */
GPtrArray *find_pieces(const Series *series, const Topic *topic, const BuildPolicy *policy);
/* Whether the file lies in the folder of an architecture that has no model. */
bool is_foreign(const Topic *topic, const char *file);
