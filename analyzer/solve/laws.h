/* A law says what a helper does to any entry, in terms of properties: one that it gives, and that
 * it changes no others. */
#pragma once

#include "bind/analysis.h"

void check_laws(Analysis *analysis);
