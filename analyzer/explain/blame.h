/* Moves findings that have one cause to one place. */
#pragma once

#include "bind/analysis.h"

void find_common_causes(const Analysis *analysis);
