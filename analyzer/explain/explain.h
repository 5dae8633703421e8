/* Says what each flag of a stored value can be, when, and why. */
#pragma once

#include "bind/situation.h"

void explain_store(const Situation *situation, GPtrArray *explanations);
