/* Contracts: a rule's own C function tries the tree's helpers, and returns the bits that came out
 * wrong. */
#pragma once

#include "bind/analysis.h"

void check_contracts(Analysis *analysis);
