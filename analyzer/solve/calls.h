/* Checks on calls of the model's operations: what they may be given, and that they are made. */
#pragma once

#include "bind/analysis.h"

void want_operations(Analysis *analysis);
void check_calls(Analysis *analysis);
