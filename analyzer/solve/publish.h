/* Moves what the tasks found to the results, once it is known which callers could be run. */
#pragma once

#include "solve/schedule.h"

void publish_tasks(const Survey *survey);
