/*
 * A case is one value for each unknown bit, and a BDD is a set of cases. These functions tell which
 * cases can really happen, going by the model's assumptions. Call them within bits_run().
 */
#pragma once

#include "bind/situation.h"

/* Those of the cases that exist and reach the guard. */
BDD reachable_cases(const Situation *situation, BDD cases, const Guard *guard);
/* The costly half of that: those that reach the guard. */
BDD within_guard(const Situation *situation, BDD cases, const Guard *guard);
/* The set of the function's atoms whose values the analysis does not know. */
BDD unsure_atoms(const Situation *situation, BDD function, uint64_t bits);
/* Whether the atom says that something unseen has changed memory. */
bool is_doubt(const Atom *atom);
