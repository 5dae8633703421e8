/*
 * Decides one check in one situation. It is proved if no case fails, and violated if some case
 * fails whatever the unknown values are. What lies between is a doubt.
 */
#pragma once

#include "explain/witness.h"

typedef struct {
    Entity *items[MAX_WANTS];
    unsigned count;
} Wants;

typedef struct {
    Cause causes[MAX_CAUSES];
    unsigned cause_count;
    bool needs_arguments; /* the causes need a value of a small parameter */
    /* Set if, beyond those causes, the check may fail for values that are not known. */
    const char *doubt;
    Where doubt_source; /* no file if it has none */
    bool callers_know;
    bool is_promising;          /* they give flags or a number, not just a pointer to one */
    Wants to_trace, to_load;    /* either may remove the doubt */
    Machines certain, doubtful; /* only from judge_machines() */
} Judgment;

Judgment judge(const Situation *situation, const Check *check, Term *fails, const Guard *guard);
const char *placed_doubt(const char *doubt, Where source);
/* Finds no causes, and nothing if there is nothing beyond the machines that are `known`. */
Judgment judge_machines(const Situation *situation, uint64_t bits, Term *holds, Machines known);
