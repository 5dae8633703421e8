/*
 * The checks about an entry that the code was given or has read: what it hands to an accessor, and
 * what it stores in its stead. They give findings, and no proofs.
 */
#pragma once

#include "bind/situation.h"
#include "solve/task.h"

/* Takes the checks `at: accessor` through the calls that the run's own function makes. */
void judge_accessors(Task *task, const Situation *run);
/* Takes the checks `at: rebuild` through the entries that the situation's store may replace. */
void judge_rebuild(Task *task, const Situation *store, Point site);
