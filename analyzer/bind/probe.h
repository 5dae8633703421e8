/*
 * The model names flags and facts by C expressions. They are compiled against the tree's headers,
 * each as a function, so that whatever the tree lacks breaks only its own function.
 */
#pragma once

#include "bind/analysis.h"
#include "eval/run.h"

/* Compiles all of the model's C code and these expressions, and puts the substitutes in place. */
bool compile_probes(Analysis *analysis, const GPtrArray *expressions, GError **error);

/* The function that a piece of the model's code became, if it compiled. */
Entity *find_probe(const Analysis *analysis, const char *code);
/* The value of a C expression that was probed, or NULL if it did not compile. */
Term *probed_term(const Analysis *analysis, const char *expression);
/* Likewise, if it is constant. */
bool probed_number(const Analysis *analysis, const char *expression, uint64_t *number);
/* What the function that `code` defines returns, or NULL. */
Term *probe_result(const Analysis *analysis, const char *code);

/* A CallHook for the runs of probes. */
bool enter_all(Run *run, const Call *call, void *data);

/* The stub that counts for an interned name. NULL if there is none, or the source is at hand. */
const BoundSubstitute *find_stub(const Analysis *analysis, const char *name);
