/* Checks a build against a model's rules. */
#pragma once

#include "bind/options.h"
#include "model/model.h"

Results *check_build(const Model *model, const Build *build, Cache *cache,
                     const CheckOptions *options, GError **error);

/* Appends the IR of the definitions in one C file of the build, or of one function in it. */
bool print_ir(const Model *model, const Build *build, Cache *cache, const CheckOptions *options,
              const char *file, const char *function, GString *out, GError **error);
