/* Checks a build against a model's rules. */
#pragma once

#include "check/model.h"
#include "kbuild/build.h"

typedef struct {
    const char *worker; /* the path of pteflow-parse */
    unsigned jobs;
    /* If set, the stores on this line are described bit by bit in Results.explanations. */
    const char *explain_file;
    unsigned explain_line;
    bool map;             /* fills Results.map */
    bool describes_model; /* fills Results.model_parts */
} CheckOptions;

Results *check_build(Model *model, const Build *build, Cache *cache, const CheckOptions *options,
                     GError **error);

/* Appends the IR of the definitions in one C file of the build, or of one function in it. */
bool print_ir(Model *model, const Build *build, Cache *cache, const CheckOptions *options,
              const char *file, const char *function, GString *out, GError **error);
