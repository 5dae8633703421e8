/*
 * Works upwards from the stores. A function is first run alone. If a verdict depends on what it is
 * given, it becomes "followed" and its callers are run in turn, loading their files as needed. So
 * each verdict is reached in the innermost function that knows enough, once per caller.
 */
#pragma once

#include "bind/analysis.h"

void survey_stores(Analysis *analysis);
