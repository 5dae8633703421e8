/* What a check found. This is all that the reports see. Strings are interned. */
#pragma once

#include "base/base.h"
#include "flow/where.h"

typedef enum { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR } Severity;
extern const char *const SEVERITY_NAMES[];

typedef enum { VERDICT_PROVED, VERDICT_UNKNOWN, VERDICT_VIOLATED, VERDICT_COUNT } Verdict;
extern const char *const VERDICT_NAMES[];

typedef struct {
    Where where;
    const char *text;
} Note;

typedef struct {
    const char *rule, *engine;
    Severity severity;
    Where where;   /* where the fix belongs */
    bool in_macro; /* it is one with all others of its rule that lie in macros of the same file */
    const char *message, *when, *fix;
    const char *area, *before, *after; /* each may be NULL */
    const char *spelling;              /* what is written at the cause; part of the fingerprint */
    const char *fingerprint;
    GArray *trace;  /* Note */
    GArray *places; /* Where: every store that the cause reaches */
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

typedef struct {
    const char *tree, *configuration, *arch;
    GPtrArray *findings; /* Finding */
    GPtrArray *stores;   /* StoreResult */
    GHashTable *stores_by_place;
    GPtrArray *files; /* the paths of those that were parsed */
    unsigned files_in_build;
    GArray *failures;    /* Note: what should have been analysed and was not */
    GArray *limits;      /* Note: what lies outside the analysis, such as a rule that is off */
    GArray *unsupported; /* Note: constructs whose value was taken as unknown */
    GPtrArray *explanations;
} Results;

Results *results_new(void);
void results_free(Results *results);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)

Explanation *explanation_new(void);
void explanation_free(void *explanation);

Finding *finding_new(void);
void finding_free(void *pointer);

/* Takes the finding. One with the same rule and cause as an earlier one only adds its places. */
void results_add_finding(Results *results, Finding *finding);
void results_add_verdict(Results *results, Where where, RuleVerdict verdict);
bool results_has_verdict(const Results *results, Where where, const char *rule);
void add_note(GArray *notes, Where where, const char *text);

/* Sorts everything and gives the findings their fingerprints. */
void results_finish(Results *results);

unsigned results_count_stores(const Results *results, Verdict verdict);
unsigned results_count_findings(const Results *results, Severity severity);
