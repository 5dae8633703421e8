/*
 * What the model's names are in one build. A name that the tree need not have is absent, and there
 * is nothing to check for it. One that it should have is broken: what depends on it is unknown,
 * gives no finding, and makes the check incomplete.
 */
#pragma once

#include "model/model.h"

typedef struct {
    const TreeName *name;
    bool is_required;
    const char *spelling; /* the one that the tree has, or NULL */
    Where where;
    const char *trouble; /* why it is broken, or NULL */
} BoundName;

typedef struct {
    GArray *names;          /* BoundName, in the order of Model.tree_names */
    GHashTable *troubles;   /* Named or Check -> why it is broken */
    const char *foundation; /* why no check can be decided, or NULL */
} Binding;

void binding_clear(Binding *binding);

/* How the tree spells one of the model's names. */
const char *bound_spelling(const Binding *binding, const char *name);

/* The first name in the formula that the tree lacks, or NULL. */
const char *formula_lacks(const Formula *formula);

static inline bool check_applies(const Check *check, Occasion occasion)
{
    return check->on == occasion && !check->lacks && !check->doubt;
}
