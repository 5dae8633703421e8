/* One patch with the results on both sides of it. The build shows the state after it. */
#pragma once

#include "results/diff.h"
#include "series/review.h"

typedef struct {
    const Series *series;
    const Reviewer *reviewer;
    const Patch *patch;
    const Diff *diff;
    Results *before, *after;
    PatchResult *result;
    Results *outcome;          /* of the whole series, so far */
    GHashTable *added_reasons; /* of the suppressions that the series has added */
} Step;

void remark(const Step *step, Where where, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* outline.c */
typedef struct {
    const char *text;             /* runs on to the end of the file */
    const char *function, *macro; /* the definition that its words belong to; interned, or NULL */
    bool has_words, has_vocabulary;
} SourceLine;

typedef struct {
    char *text;
    GArray *lines; /* SourceLine, from line 0, which is empty */
} Outline;

/* NULL unless the file is C. */
Outline *outline_read(const Step *step, const char *file);
void outline_free(Outline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outline, outline_free)
/* Beyond the end, the last line. */
const SourceLine *outline_line(const Outline *outline, unsigned number);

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
void remark_on_limits(const Step *step);
void remark_on_stores(const Step *step);

/* arms.c: remarks on changed code that the preprocessor leaves out. */
void remark_on_arms(const Step *step, const DiffFile *file);
