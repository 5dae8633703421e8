/*
 * Runs one function on unknown arguments. Both sides of a branch are taken and merged again, calls
 * that matter are entered, and each store of an entry is recorded with its value and its guard.
 */
#pragma once

#include "base/budgets.h"
#include "eval/value.h"
#include "program/demand.h"

/* What holds on a path: a conjunction, innermost condition first. NULL is "always". */
typedef struct Guard {
    Term *condition;
    const struct Guard *outer;
    unsigned length;
} Guard;

Term *guard_term(const Guard *guard);
/* What the guard adds to all that it shares with the other. */
Term *guard_beyond(const Guard *guard, const Guard *other);
/* A condition that can go either way. */
Term *new_choice(void);

typedef struct {
    Point point;
    const Guard *guard;
    Value value, pointer;
    Term *replaced; /* what the entry held */
    IrKind kind;
    const Entity *field; /* if it is a protection field */
    /* If only a part of the entry was written: the entry's address, and that part in its place. */
    Term *entry_base, *part;
    uint64_t part_mask;
} Store;

/* A write to the variable or field that a run records. */
typedef struct {
    const Guard *guard;
    Value value;
    const Entity *field;
    Term *index;    /* bytes, if the place in the variable is not constant */
    int64_t offset; /* bits, besides that */
    bool overlaps;  /* other fields may share its bits */
} Write;

/* A call of a watched function. */
typedef struct {
    Point point;
    const Guard *guard;
    const Entity *callee;
    const Value *arguments;
    unsigned argument_count;
    unsigned stores_before; /* how many the run had recorded when it returned */
    Value result;
} Call;

typedef enum { LOSS_NARROWING, LOSS_COMPLEMENT, LOSS_BOOL } LossKind;

/* Flags that were dropped at `point`, and are missed at `use`. */
typedef struct {
    LossKind kind;
    Point point, use;
    const Guard *guard;
    Term *lost;
} Loss;

/* What holds of an entry because of how it was looked up. */
typedef struct Lookup {
    Term *entry, *holds;
    const struct Lookup *next;
} Lookup;

typedef struct Run Run;

/* Sees each call, and says whether to enter it. */
typedef bool CallHook(Run *run, const Call *call, void *data);

/* Whether what the function is given can be left for its callers to tell. If not, a sum of
 * parameters is taken for an address, and a field holds what any code writes to it. */
typedef enum {
    CALLERS_RUN,
    CALLERS_MISSING,        /* it has none, or too many: as above, but of fields only pointers */
    CALLERS_BEHIND_POINTER, /* it is a callback, and they cannot all be found */
} Callers;

typedef struct {
    GHashTable *state;  /* state variable -> Value */
    bool boots;         /* the state variables start as they are initialised */
    GHashTable *so_far; /* early in the boot: no other function has written a static variable yet */
    const Entity *record;      /* a variable or field whose writes are recorded as `writes` */
    const Entity *initializes; /* the variable whose initializer this is */
    bool is_shallow;           /* only its own writes matter, and not the stores of what it calls */
    bool entry_arguments;      /* those of an entry's type obey the rules */
    Callers callers;
    bool any_arguments; /* they are flags, and take every value */
    bool is_alone;      /* no other CPU writes an entry, so an exchange succeeds */
    bool unrolls_all;   /* each loop, as far as the budget of iterations goes */
    uint64_t zeros;     /* bits that the first argument is known to lack */
    CallHook *hook;
    void *hook_data;
} RunOptions;

struct Run {
    Program *program;
    RunOptions options;
    const Invocation *root;
    Value result;
    const Guard *returns; /* when the function returns; constant false if it never does */
    GPtrArray *stores, *writes, *calls, *losses;
    GPtrArray *to_load;    /* functions whose definitions may add or change a store */
    GArray *table_holders; /* TableHolder: those that are news */
    const Lookup *lookups;
    GHashTable *entered; /* the functions that it entered */
    unsigned steps;
    bool exhausted; /* calls that matter were left out for lack of budget */
    bool unsound;   /* a loop did not settle, so nothing can be proved */

    /* For a hook to set. */
    bool halted;
    GHashTable *hidden; /* machine symbol -> uint64_t of bits that read as zero for now */

    struct Workspace *workspace;
    Arena arena;
};

const Guard *guard_add(Run *run, const Guard *guard, Term *condition);

/* A run in which nothing has happened. */
Run *run_new(Program *program, const RunOptions *options);
Run *run_function(Program *program, Entity *function, const RunOptions *options);
void run_free(Run *run);
/* The same as a GDestroyNotify. Calling it through a cast would be undefined. */
void run_release(void *run);
/* Lets it live as long as the task, or outside one the program, since others refer to its values.
 */
Run *run_keep(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* What a function that writes nothing gives in memory as the finished run found it. */
Value run_apply(Run *run, Entity *function, Value argument);
/* For a hook: what a variable holds at the call. */
Value run_peek(Run *run, Entity *variable);

/* frame.c: when the entry holds a frame number that is not inverted. */
Term *has_plain_frame(Run *run, Term *entry);

/* Calls `visit` for each pointer that a choice among pointers may be. */
typedef void PointerVisitor(Term *pointer, int64_t offset, Term *condition, void *data);
void pointer_cases(Term *pointer, int64_t offset, PointerVisitor *visit, void *data);

/* What is behind the condition that something unseen has changed memory. */
typedef struct {
    bool is_near; /* loaded code is seen to lead to such a change */
    Entity *to_trace[MAX_WANTS],
        *to_load[MAX_WANTS]; /* either may settle it; NULL after the last */
} DoubtCauses;

const DoubtCauses *explain_doubt(struct Doubt *doubt);

/* The variable or function whose address this is, or NULL. */
Entity *addressed_entity(Term *pointer);
