/* Running one function in one phase of the boot, and judging the stores that it reaches. */
#pragma once

#include "bind/analysis.h"
#include "eval/boot.h"

/* What a run says of one store and one rule. */
typedef struct {
    Where site; /* no file if the root is only an accessor */
    RuleVerdict verdict;
    unsigned check;  /* its place among the rule's checks */
    bool open;       /* the callers decide */
    Where source;    /* of the reason */
    bool is_trouble; /* the reason is that the model does not fit */
} Outcome;

/* The same for all outcomes of one check at one site. */
void *outcome_key(const Outcome *outcome);

/* The shortest way up from a store to a function. */
typedef struct {
    unsigned callers, steps;
} Ascent;

typedef struct {
    Entity *function;
    const Phase *phase;
    Ascent ascent;
    bool queued;
    unsigned want_rounds;
    Callers callers;
    const NameSet *doubted; /* as in Situation */

    /* From its latest run. */
    GArray *outcomes, *area_stores, *table_holders;
    GHashTable *distinct; /* keeps an outcome from being added twice */
    GPtrArray *drafts, *explanations, *to_trace, *to_load;
    GPtrArray *entered;   /* the followed functions that it entered */
    GPtrArray *enclosing; /* the functions of contexts within which it met a store */
    unsigned open_count, steps;
    uint64_t budgets_hit;
    bool exhausted;
    bool is_promising; /* of some open outcome */
} Task;

Task *task_new(Entity *function, const Phase *phase, Ascent ascent);
void task_free(void *pointer);
/* Forgets its latest run. */
void task_reset(Task *task);
void task_run(const Analysis *analysis, Task *task);
