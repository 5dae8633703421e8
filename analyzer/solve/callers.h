/* Who calls a function whose verdicts depend on its callers, by name or through a pointer. */
#pragma once

#include "solve/schedule.h"

/* Makes the task's function followed, and has its callers loaded and run. */
void ask_callers(Survey *survey, Task *task);
/* Queues the functions that were just defined, if they store or call one that is followed. */
void consider_definitions(Survey *survey);
/* Why the runs of its callers leave out calls through a pointer, or NULL if they do not. */
const char *why_pointer_uncovered(const Survey *survey, Entity *function);
/* Likewise for any of its calls. */
const char *why_uncovered(const Survey *survey, Entity *function);
/* Whether a .c file leads to the function. */
bool is_used(Entity *function);
bool has_callers(Entity *function);
