/* Sets of the machines that a model allows: the combinations of its facts that exist. */
#pragma once

#include "bind/binding.h"
#include "bits/bits.h"

enum { MAX_MACHINES = 256 };

typedef struct {
    uint64_t words[MAX_MACHINES / 64];
} Machines;

/* All that exist. A Machines has a bit for each. */
typedef struct {
    const GPtrArray *facts; /* BoundFact */
    Term *exists;
    unsigned count;
    uint64_t combinations[MAX_MACHINES]; /* a bit for each fact */
} MachineList;

/* Fails if no machine exists, or too many do. */
bool list_machines(MachineList *list, const Model *model, const Binding *binding, Term *exists,
                   GError **error);

/* Within bits_run(): those on which one of the cases can happen. */
Machines machines_having(const MachineList *list, BDD cases);
/* Outside it: those on which the condition can hold. */
Machines machines_where(const MachineList *list, Term *condition);

Machines machines_either(Machines a, Machines b);
Machines machines_both(Machines a, Machines b);
bool machines_any(Machines machines);
bool machines_within(Machines part, Machines whole);

/* As a few alternatives, each with the fewest facts that are enough; "" for all machines. */
const char *machines_describe(const MachineList *list, Machines machines);
