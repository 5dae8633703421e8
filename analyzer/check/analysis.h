/* One check of one build. Shared by the files of this folder only. */
#pragma once

#include "check/binding.h"
#include "check/check.h"
#include "check/formula.h"
#include "check/machines.h"
#include "eval/boot.h"
#include "eval/restrict.h"
#include "eval/trace.h"
#include "load/loader.h"
#include "load/macros.h"

/* A contract that does not hold. */
typedef struct {
    const Check *check;
    const Finding *finding;
} Breach;

/* A store that breaks a rule unless it counts as part of a context, or as made by a helper. */
typedef struct {
    const NameSet *set;
    const char *rule;
    Where site;
} Excuse;

struct Analysis {
    Model *model;
    Binding binding;
    const Build *build;
    Cache *cache;
    Files *files;
    const CheckOptions *options;
    Loader *loader;
    Program *program;
    Results *results;
    GHashTable *units;   /* Parsed -> Unit */
    GPtrArray *defined;  /* Entity: loaded, and not yet looked at by the survey */
    GPtrArray *troubled; /* Parsed: those with errors */
    GPtrArray *phases;   /* of the boot, the last one first */
    IrUnit *assembly;
    Fleet fleet;
    GPtrArray *suspects;
    GArray *sightings;
    GArray *broken;  /* Breach */
    Digest premises; /* of the probes and the boot, on which every task rests */
    GArray *excuses; /* Excuse; only if the model is to be described */
};

/* What a formula is evaluated in. Each part is there only where the formula may look at it. */
typedef struct {
    const Analysis *analysis;
    Run *run;
    const Phase *phase;
    const Frame *frame;
    const Store *store;
    const Call *call;
    Term *entry;
    const Loss *loss;
    const NameSet *left_out; /* a context or a helper that nothing is taken to belong to */
    const NameSet
        *doubted; /* a context that the code may belong to without its functions showing it */
} Scene;

enum { MAX_CAUSES = 6, MAX_EXPLAINED = 3, MAX_WANTS = 8 };

/* One way in which a check fails. */
typedef struct {
    Trace traces[MAX_EXPLAINED];
    Machines machines;
    const char *switches, *before, *after;
    unsigned contract;
} Cause;

/* A finding before others with the same cause have been heard. */
typedef struct {
    Finding *finding;
    Machines machines;
    const char *switches; /* the Boolean parameters that matter */
    Where helper;         /* in a header; to blame if many of its callers go wrong alike */
    unsigned contract;    /* 1 + the broken contract that explains it, or 0 */
    bool is_early;
    bool is_one_for_function; /* with all others of its check there */
    bool escaped_filter;      /* a macro on its way may be to blame */
} Suspect;

/* The machines on which a store makes a page of an area global, or not global. */
typedef struct {
    Where site;
    unsigned area;
    bool is_global;
    Machines certain, doubtful, open; /* the last are for the callers to tell */
} Sighting;

typedef struct {
    Cause causes[MAX_CAUSES];
    unsigned cause_count;
    /* Set if, beyond those causes, the check may fail for values that are not known. */
    const char *doubt;
    Where doubt_source; /* no file if it has none */
    bool callers_know;
    bool is_promising;        /* they give flags or a number, not just a pointer to one */
    Entity *wants[MAX_WANTS]; /* tracing these may remove the doubt */
    unsigned want_count;
    Machines certain, doubtful; /* only from judge_machines() */
} Judgment;

/* gather.c */
/* Reads a file of the tree that is not parsed. NULL if there is none. */
char *read_input(const Analysis *analysis, const char *path);
ParserOptions parser_options(const Model *model, const CheckOptions *options);
Unit *take_in(Analysis *analysis, const Parsed *parsed);
/* Parses and links the files that are wanted. Returns whether there were any. */
bool gather(Analysis *analysis);

/* failures.c: once the survey knows which functions matter. */
void record_failures(const Analysis *analysis);

/* probe.c: asks the tree for the model's flags, facts and leaves. */
bool probe_tree(Analysis *analysis, GError **error);
/* The function that a piece of the model's code became, if it compiled. */
Entity *find_probe(const Analysis *analysis, const char *code);
/* The value of a C expression that was probed, if it compiled and is constant. */
bool probed_number(const Analysis *analysis, const char *expression, uint64_t *number);

/* assembly.c */
void list_assembly_expressions(const Analysis *analysis, GPtrArray *expressions);
bool take_in_assembly(Analysis *analysis, const char *scratch, GError **error);

/* state.c */
void derive_state(Analysis *analysis);
void check_state(Analysis *analysis);

/* contracts.c */
void check_contracts(Analysis *analysis);

/* conversions.c */
void judge_loss(const Scene *scene, GPtrArray *suspects);

/* meaning.c */
/* It takes a finished entry and only hands it on, or knows nothing of entries. */
bool is_accessor(const Program *program, const Entity *function);
Term *formula_term(const Formula *formula, const Scene *scene);
/* When a formula surely holds and when it may, given that some contexts or helpers are in doubt. */
typedef struct {
    Term *surely, *maybe;
    const char *trouble; /* why they differ */
} Bounds;
Bounds formula_bounds(const Formula *formula, const Scene *scene);
Value subject_value(const Formula *flag, const Scene *scene);
const Ancestry *store_ancestry(const Scene *scene);
/* Where the store is written, as opposed to the accessor that does it. No frame if the root is one.
 */
Point store_site(const Program *program, const Store *store);
bool is_private(const Scene *scene);

/* contexts.c */
bool is_member(const NameSet *set, const Entity *function);
/* A static function that only a context calls is part of it, as if it were written there. */
bool serves_only(const NameSet *context, const Entity *function);
bool is_within(const Scene *scene, const NameSet *context);
const char *scene_area(const Scene *scene);
/* Where the store, or the call that leads to it, stands in the function that names its area. */
Point area_point(const Scene *scene, Point site);

/* describe.c: fills Results.model_parts. `enclosing` has the functions in which a store was met. */
void describe_model(const Analysis *analysis, GHashTable *enclosing);

/* judge.c */
Judgment judge(const Scene *scene, const Check *check, Term *fails, const Guard *guard);
const char *placed_doubt(const char *doubt, Where source);
/* Finds no causes, and nothing if there is nothing beyond the machines that are `known`. */
Judgment judge_machines(const Scene *scene, uint64_t bits, Term *holds, Machines known);
/* Within bits_run(): the cases that exist and reach the guard, among those given. */
BDD reachable_cases(const Scene *scene, BDD cases, const Guard *guard);
/* Within bits_run(): the set of the function's atoms whose values the analysis does not know. */
BDD unsure_atoms(const Scene *scene, BDD function, uint64_t bits);

/* witness.c, within bits_run() */
BDD pick_witness(const Scene *scene, BDD cases);

Cause describe_cause(const Scene *scene, const Check *check, BDD cases);

/* finding.c */
Where where_of(const Program *program, Point point);
void append_trace(const Program *program, const Trace *trace, GArray *notes);
Suspect *make_suspect(const Scene *scene, const Check *check, const Cause *cause, Point site);

/* blame.c */
void find_common_causes(const Analysis *analysis);

/* suspects.c */
Suspect *suspect_new(const Check *check);
void suspect_free(void *pointer);
Where mention_where(const Analysis *analysis, const Mention *mention);
/* The definition in a header that this build reads, or NULL. */
const Mention *find_macro(const Analysis *analysis, const char *name);
/* Moves the findings to the results, and finishes those. */
void close_suspects(const Analysis *analysis);

/* map.c. sight_store() returns whether the callers have more to tell. */
bool sight_store(const Scene *scene, Where site, GArray *sightings);
void publish_sightings(const Analysis *analysis, const Entity *root, const GArray *sightings,
                       bool callers_cover);
Map *draw_map(const Analysis *analysis);

/* explain.c */
void explain_store(const Scene *scene, GPtrArray *explanations);

/* survey.c */
void survey_stores(Analysis *analysis);

/* calls.c */
void want_operations(Analysis *analysis);
void check_calls(Analysis *analysis);

static inline bool check_applies(const Check *check, Occasion occasion)
{
    return check->on == occasion && !check->lacks && !check->doubt;
}
