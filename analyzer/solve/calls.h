/* Checks on calls of the model's operations: what they may be given, and that they are made. */
#pragma once

#include "bind/analysis.h"

void want_operations(Analysis *analysis);
void check_calls(Analysis *analysis);
/* Whether a check of this occasion names the operation. */
bool is_asked_at(const Model *model, const NameSet *operation, Occasion occasion);
