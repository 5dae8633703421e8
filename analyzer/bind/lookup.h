/* Looks the model's names up in the text of the build, before anything is parsed. */
#pragma once

#include "bind/analysis.h"

void bind_names(Analysis *analysis);
