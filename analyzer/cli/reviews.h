/* One series, reviewed in one configuration after another. */
#pragma once

#include "cli/cli.h"
#include "series/review.h"

typedef struct {
    Series *series;
    const Options *options;
    const char *tree;
    bool trusts_suppressions, trusts_build;
    bool only_lists; /* configurations are chosen, and nothing is checked */

    /* reviews.c */
    Topic topic;
    BuildPolicy policy;
    GPtrArray *pieces, *touched;
    bool follows_build;
    GPtrArray *runs; /* Results */
    GArray *choices; /* Note */
    Model *model;    /* for the report */
    unsigned new_unknowns;

    /* choosing.c */
    bool has_chosen;
    GHashTable *tried;    /* the pieces that some architecture could build, going by Kconfig */
    GHashTable *troubles; /* piece -> why a configuration for it could not be made */
} Reviews;

/* Reads from the model what has to do with page tables, and finds the pieces. */
bool reviews_begin(Reviews *reviews, const Model *model, GError **error);
void reviews_clear(Reviews *reviews);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reviews, reviews_clear)

/* Any of the patterns, between the two texts. None matches nothing. */
Pattern *any_pattern(const GPtrArray *patterns, const char *before, const char *after,
                     GError **error);
/* That the piece is built and can run. `variables` is for the makefiles. */
const char *piece_condition(const Reviews *reviews, const Piece *piece, const GPtrArray *variables);
/* Reviews the series with the build that the session has open. */
bool review_in(Reviews *reviews, Session *session, GError **error);
/* One result for all runs. */
Results *reviews_conclude(Reviews *reviews);

/* choosing.c: reviews in further configurations until every piece that can be is analysed. */
bool review_in_chosen(Reviews *reviews, GError **error);

/* unchecked.c: counts the lines, and names the pieces that no run has analysed. */
void account_for_pieces(const Reviews *reviews, Results *results);
