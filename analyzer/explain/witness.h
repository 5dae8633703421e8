/* Puts a set of failing cases into words: the machines, and one example. */
#pragma once

#include "bind/situation.h"
#include "explain/trace.h"

enum { MAX_EXPLAINED = 3 };

/* One way in which a check fails. */
typedef struct {
    Trace traces[MAX_EXPLAINED];
    Machines machines;
    const char *switches, *before, *after;
    const char *space; /* the properties of the example's space, for a law */
    unsigned contract;
} Cause;

/* Both must be called within bits_run(). */
BDD pick_witness(const Situation *situation, BDD cases);
Cause describe_cause(const Situation *situation, const Check *check, BDD cases);
