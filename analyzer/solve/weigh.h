/* Of the cases in which a check fails, those are certain that hold whatever is not known. The rest
 * is doubt, and tells what to look into next. */
#pragma once

#include "solve/judge.h"

typedef struct {
    const Situation *situation;
    const Check *check;
    uint64_t bits; /* of the stored value that are examined */
    Machines known;
    Term *fails;
    Term *spares; /* the check's `never`, if it has one */
    const Guard *guard;
    BDD cut; /* what was cut short in the value, as opposed to the guard, proves no violation */
    Judgment judgment;
} Query;

/* The set of the function's atoms that pass the test; with `as_false`, the case that none holds. */
BDD atoms_where(BDD function, bool (*test)(const Atom *atom), bool as_false);
bool is_cut(const Atom *atom);

/* Notes the doubt among the cases, and returns the certain ones. */
BDD weigh(Query *query, BDD cases);
/* Likewise, and notes the causes of those. */
void conclude(Query *query, BDD cases);
