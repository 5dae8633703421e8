/* Checks every state of a series, and says what each patch does. */
#pragma once

#include "base/pattern.h"
#include "series/series.h"

typedef struct {
    Results *(*check)(void *context, GError **error); /* of the state that the build shows */
    void *context;
    Pattern *vocabulary;     /* the words that have to do with entries */
    bool trust_suppressions; /* also those that the series adds */
    bool lines_at_tip; /* a finding that lasts is given as in the last state, not after its patch */
} Reviewer;

/* The findings are those that the series brings in; the coverage is that of its last state. */
Results *review_series(Series *series, const Reviewer *reviewer, GError **error);
