/* Completes the findings with what only the whole check, or the text of macros, can tell. */
#pragma once

#include "bind/analysis.h"

/* Moves the drafts to the results, and finishes those. */
void finish_drafts(const Analysis *analysis);
