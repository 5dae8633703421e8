/* Flags that selected code hands to a function that was not followed. No store shows them, so
 * the call itself counts as an unknown one. */
#pragma once

#include "solve/schedule.h"

void publish_unseen_calls(const Survey *survey);
