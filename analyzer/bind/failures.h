/* Files that did not parse. */
#pragma once

#include "bind/analysis.h"

/* Once the survey knows which functions matter. */
void record_failures(const Analysis *analysis);
