/* What a task keeps of its judgments. */
#pragma once

#include "solve/judge.h"
#include "solve/task.h"

/* One that says "proved". */
Outcome outcome_of(const Situation *situation, const Check *check, Point site);
void add_outcome(Task *task, Outcome outcome);
/* The model does not fit. With `decides`, that makes the check incomplete. */
void add_trouble(Task *task, Outcome outcome, const char *trouble, bool decides);
/* Takes the judgment's findings, and what it wants to know more of. */
void task_take_causes(Task *task, const Situation *situation, const Check *check,
                      const Judgment *judgment, Point site);
