/* Checks on the values that the boot code gives to the state variables. */
#pragma once

#include "bind/analysis.h"

void check_state(Analysis *analysis);
