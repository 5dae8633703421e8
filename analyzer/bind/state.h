/* The state variables: loads the boot code and has it run, to learn their values in each phase. */
#pragma once

#include "bind/analysis.h"

void derive_state(Analysis *analysis);
