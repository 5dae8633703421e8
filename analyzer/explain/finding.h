/* Turns a cause into a finding, placed where the fix belongs. */
#pragma once

#include "explain/draft.h"
#include "explain/witness.h"

void append_trace(const Program *program, const Trace *trace, GArray *notes);
Draft *draft_finding(const Situation *situation, const Check *check, const Cause *cause,
                     Point site);
