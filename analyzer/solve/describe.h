/* For pteflow model: what each part of the model turned out to be in the build. */
#pragma once

#include "bind/analysis.h"

/* A store that breaks a rule unless it counts as part of a context, or as made by a helper. */
typedef struct {
    const NameSet *set;
    const char *rule;
    Where site;
} Excuse;

/* Fills Results.model_parts. `enclosing` has the functions in which a store was met. */
void describe_model(const Analysis *analysis, GHashTable *enclosing);
