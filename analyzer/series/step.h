/* One patch with the results on both sides of it. The build shows the state after it. */
#pragma once

#include "results/diff.h"
#include "series/review.h"

typedef struct {
    const Series *series;
    const Reviewer *reviewer;
    const Patch *patch;
    Tree *tree; /* after it */
    const Diff *diff;
    Results *before, *after;
    PatchResult *result;
    Results *outcome;          /* of the whole series, so far */
    GHashTable *waiting;       /* the pieces that were off after their own patch */
    GHashTable *added_reasons; /* of the suppressions that the series has added */
} Step;

void remark(const Step *step, Where where, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* blame.c */
void blame_patch(const Step *step);
/* A merge answers only for what the results of none of its parents have. */
void blame_merge(const Step *step, const GPtrArray *parents);
/* What a state that does not parse no longer shows is kept for the next one. */
void credit_fixes(const Step *step, bool complete);

/* pointer.c: shows in the trace which line of the patch leads to the finding. */
void point_at_change(const Step *step, Finding *finding);

/* remarks.c */
void remark_on_files(const Step *step);
void remark_on_suppressions(const Step *step);
void remark_on_limits(const Step *step, const Results *base);
void remark_on_failures(const Step *step);
/* Returns how many stores the patch turns unknown or adds as unknown. */
unsigned remark_on_stores(const Step *step);

/* analysed.c: notes of each piece so far whether this state analyses it. */
void note_analysed_pieces(const Step *step, bool is_last);
