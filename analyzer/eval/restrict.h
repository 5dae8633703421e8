#pragma once

#include "bits/bits.h"
#include "eval/run.h"

/*
 * Within bits_run(): those of the cases in which the guard holds.
 *
 * A deep guard speaks of many entries that have nothing to do with the cases. Of a condition that
 * is not linked to them through shared atoms, only what it says about the machine is kept. So two
 * such conditions may contradict each other unnoticed. That adds cases, and never hides one.
 * A test that two entries are equal is exact in `exact_flags`, however large it is.
 */
BDD guard_restrict(Arena *arena, BDD cases, const Guard *guard, uint64_t exact_flags);
