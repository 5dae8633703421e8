/*
 * What the model's parts are in one build. A name that the tree need not have is absent, and there
 * is nothing to check for it. One that it should have is broken: what depends on it is unknown,
 * gives no finding, and makes the check incomplete.
 */
#pragma once

#include "bits/term.h"
#include "model/formula.h"
#include "program/program.h"

typedef struct {
    const TreeName *name;
    bool is_required;
    const char *spelling; /* the one that the tree has, or NULL */
    Where where;
    const char *trouble; /* why it is broken, or NULL */
} BoundName;

typedef struct {
    const Flag *flag;
    bool is_missing;
    const char *spelling; /* the macro's name in this tree */
    uint64_t mask;        /* 0 if it is missing */
} BoundFlag;

typedef struct {
    const Fact *fact;
    bool is_missing;
    const char *undeclared; /* a name in its first test that the tree lacks */
    Term *term;
} BoundFact;

/* A property at one level, as a term over `entry`. No `value` if the tree cannot tell it there. */
typedef struct {
    Entity *function;
    Term *entry, *value;
    uint64_t bits; /* of the entry, that it depends on */
} PropertyTest;

typedef struct {
    const Property *property;
    const char *lacks; /* what keeps it from being told at any level */
    PropertyTest tests[MAX_LEVELS];
} BoundProperty;

typedef struct {
    const StateVariable *state;
    bool is_missing; /* or the boot code that computes it could not be followed */
    Entity *entity;
} BoundState;

typedef struct {
    const Substitute *substitute;
    const char *problem; /* why its code does not compile, or NULL */
    bool is_stub;
} BoundSubstitute;

typedef struct {
    const Check *check;
    const char *undeclared; /* the name that keeps its code from compiling */
    const char *lacks;      /* the missing name that turns it off */
    const char *doubt;      /* why the model cannot decide it in this tree */
    const char *verdict;    /* of a contract or a law that was tried */
} BoundCheck;

typedef struct {
    GArray *names; /* BoundName, in the order of Model.tree_names */
    /* A Bound record for each of the model's, at its index. Stubs follow the leaves. */
    GPtrArray *flags, *facts, *properties, *states, *substitutes, *checks;
    GHashTable *troubles;   /* Named or Check -> why it is broken */
    const char *foundation; /* why no check can be decided, or NULL */
} Binding;

/* One in which nothing is known yet. */
Binding binding_new(const Model *model, bool with_stubs);
void binding_clear(Binding *binding);

/* How the tree spells one of the model's names. */
const char *bound_spelling(const Binding *binding, const char *name);

/* The first name in the formula that the tree lacks, or NULL. */
const char *formula_lacks(const Binding *binding, const Formula *formula);

static inline const BoundFlag *bound_flag(const Binding *binding, const Flag *flag)
{
    return binding->flags->pdata[flag->named.index];
}

static inline const BoundFact *bound_fact(const Binding *binding, const Fact *fact)
{
    return binding->facts->pdata[fact->named.index];
}

/* The property of `subject.property`. */
static inline const BoundProperty *formula_property(const Binding *binding, const Formula *formula)
{
    return binding->properties->pdata[formula->named->index];
}

static inline const BoundState *bound_state(const Binding *binding, const StateVariable *state)
{
    return binding->states->pdata[state->named.index];
}

static inline const BoundCheck *bound_check(const Binding *binding, const Check *check)
{
    return binding->checks->pdata[check->index];
}

/* The flag of `subject.FLAG`. */
static inline const BoundFlag *formula_flag(const Binding *binding, const Formula *formula)
{
    return bound_flag(binding, (const Flag *)formula->named);
}

static inline bool check_applies(const Binding *binding, const Check *check, Occasion occasion)
{
    const BoundCheck *bound = bound_check(binding, check);
    return check->on == occasion && !bound->lacks && !bound->doubt;
}
