/* Contracts: a rule's own C function tries the tree's helpers, and returns the bits that came out
 * wrong. */
#pragma once

#include "bind/analysis.h"
#include "eval/run.h"
#include "explain/draft.h"

void check_contracts(Analysis *analysis);

/* These serve laws too. */
Run *run_contract(const Analysis *analysis, const Check *check, uint64_t zeros);
/* Turns the check off if the build only declares its helper, or refuses every call of it. */
bool turn_off_if_unbuilt(const Analysis *analysis, const Run *run, const Check *check);
const Entity *find_entered(const Run *run, const char *name);
/* `bits` are the wrong ones, if they are known. */
Draft *report_broken(const Analysis *analysis, const Run *run, const Check *check, uint64_t bits,
                     const Named *property);
/* Without a doubt, it is proved if the run was whole. */
void report_unbroken(const Analysis *analysis, const Run *run, const Check *check,
                     const char *doubt);
