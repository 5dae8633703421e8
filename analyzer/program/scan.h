/* One pass over each new body, which notes on the entities who names and writes them. */
#pragma once

#include "program/program.h"

/* Takes in the units added since the last call, and appends what they define to `defined`. */
void program_link(Program *program, GPtrArray *defined);
