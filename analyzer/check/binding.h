/*
 * What the model's names are in one build. A name that the tree need not have is absent, and there
 * is nothing to check for it. One that it should have is broken: what depends on it is unknown,
 * gives no finding, and makes the check incomplete.
 */
#pragma once

#include "check/model.h"

typedef struct Analysis Analysis;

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

/* By the text of the build, before anything is parsed. */
void bind_names(Analysis *analysis);
void binding_clear(Binding *binding);

/* How the tree spells one of the model's names. */
const char *bound_spelling(const Binding *binding, const char *name);

/* For a name that the model's C code found undeclared. Returns whether that breaks it. */
bool miss_declaration(Analysis *analysis, const char *word, Written at);
/* For a fact that fails its test. */
void break_part(Analysis *analysis, const Named *part, const char *trouble);
/* Once the probes have run: works out which checks rest on what is broken. */
void spread_troubles(Analysis *analysis);

/* Makes the check incomplete. */
void report_trouble(const Analysis *analysis, const char *trouble);
