/* What a check found. This is all that the reports see. Strings are interned. */
#pragma once

#include "base/where.h"
#include "results/compiled.h"
#include "results/patches.h"

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;
extern const char *const SEVERITY_NAMES[];

typedef enum { VERDICT_PROVED, VERDICT_UNKNOWN, VERDICT_VIOLATED, VERDICT_COUNT } Verdict;
extern const char *const VERDICT_NAMES[];

typedef struct {
    Where where;
    const char *text;
    const char
        *entry; /* in a trace, if known: the flags after this step, written like Finding.after */
} Note;

typedef enum {
    STANDING_NEW,
    STANDING_OLD,
    STANDING_FIXED,
    STANDING_SUPPRESSED,
    STANDING_COUNT
} Standing;

typedef struct {
    const char *rule, *engine;
    Severity severity;
    Where where;   /* where the fix belongs */
    bool in_macro; /* it is one with all others of its rule that lie in macros of the same file */
    const char *message, *when, *fix;
    const char *area, *before, *after; /* each may be NULL */
    const char *spelling;              /* what is written at the cause; part of the fingerprint */
    const char *fingerprint;
    const char *anchor; /* digests of its line and the two beside it, or NULL without the source */
    GArray *trace;      /* Note */
    GArray *places;     /* Where: every store that the cause reaches */
    GArray *macros;    /* Note: the definitions that the cause goes through; the text is the name */
    const char *flag;  /* the letter of the flag that it is about, or NULL */
    const char *diff;  /* a checked fix, or NULL */
    Standing standing; /* against the baseline and the suppressions */
    const char *suppression;   /* the reason that the source gives */
    GPtrArray *configurations; /* after a merge, those in which it holds */
    GHashTable *sources; /* file -> its whole text, for the files that it names; may be empty */
} Finding;

typedef struct {
    const char *rule;
    Verdict verdict;
    const char *reason; /* of an unknown */
} RuleVerdict;

/* A place that writes an entry. Its verdict is the worst of its rules'. */
typedef struct {
    Where where;
    Verdict verdict;
    GArray *rules; /* RuleVerdict */
} StoreResult;

/* What one flag of a stored value can be. */
typedef struct {
    const char *flag, *value;
    GArray *trace;    /* Note: how it comes to be set, or else to be clear */
    bool is_eventful; /* the trace says more than that the flag was never there */
} FlagStory;

/* A store, as reached from one function. */
typedef struct {
    Where where;
    const char *root, *area;
    GArray *flags; /* FlagStory */
} Explanation;

typedef enum { PART_BOUND, PART_ABSENT, PART_BROKEN } PartState;

/* What one part of the model is in a build. */
typedef struct {
    const char *kind, *name;
    PartState state;
    const char *detail;
    GArray *places;  /* Note: what it bound to */
    GArray *excused; /* Note: the stores that break a rule without it; the text is the rule */
} ModelPart;

typedef struct {
    const char *tree, *configuration, *arch;
    const char *commit;        /* NULL outside git */
    GPtrArray *engines;        /* the names of those that ran */
    GPtrArray *configurations; /* after a merge, the names of all runs */
    GPtrArray *findings;       /* Finding */
    GPtrArray *stores;         /* StoreResult */
    GHashTable *stores_by_place;
    GPtrArray *files; /* the paths of those that were parsed */
    unsigned files_in_build;
    GArray *failures;          /* Note: what should have been analysed and was not */
    GArray *accepted_failures; /* Note: those that the baseline has too */
    GArray *choices;           /* Note: the configurations that were chosen, and what for */
    unsigned changed_lines, analysed_lines; /* of a series: those that have to do with entries */
    GArray *limits;      /* Note: what lies outside the analysis, such as a rule that is off */
    GArray *budgets;     /* Note: those that ran out, at a cost in precision */
    GArray *unsupported; /* Note: constructs whose value was taken as unknown */
    GPtrArray *explanations;
    GPtrArray *model_parts; /* only if asked for */
    bool model_is_broken;
    bool is_empty; /* stands for a check that failed as a whole */
    CompiledLines *compiled;
    Map *map;           /* NULL unless asked for; of a series, the map before its first patch */
    GPtrArray *patches; /* PatchResult; empty unless a series was checked */
} Results;

Results *results_new(void);
void results_free(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)

Explanation *explanation_new(void);
void explanation_free(void *explanation);

ModelPart *results_add_part(Results *results, const char *kind, const char *name);

Finding *finding_new(void);
Finding *finding_copy(const Finding *finding);
void finding_free(void *pointer);
bool finding_fails(const Finding *finding, Severity threshold);

/* Takes the finding. results_finish() makes one of all with the same rule and cause. */
void results_add_finding(Results *results, Finding *finding);
/* The store at this place; a new one counts as proved. */
StoreResult *results_store(Results *results, Where where);
void results_add_verdict(Results *results, Where where, RuleVerdict verdict);

void add_note(GArray *notes, Where where, const char *text);

/* Also drops the repeated ones. */
void sort_notes(GArray *notes);

/* Returns the bytes of a file that a finding names, for the caller to free, or NULL. */
typedef char *(*SourceReader)(const void *context, const char *file);
/* Fills Finding.sources with interned texts: the files' bytes, which need not be UTF-8. */
void results_read_sources(Results *results, SourceReader read, const void *context);

/* Sorts everything, and gives fingerprints to the findings that have none. May be repeated. */
void results_finish(Results *results);

unsigned results_count_stores(const Results *results, Verdict verdict);
/* Only the new ones. */
unsigned results_count_findings(const Results *results, Severity severity);
unsigned results_count_standing(const Results *results, Standing standing);
bool results_ran(const Results *results, const char *engine);
