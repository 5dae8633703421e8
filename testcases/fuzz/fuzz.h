/* What the fuzzers share. */
#pragma once

#include "model/model.h"
#include "model/read.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const char *bytes, size_t size);

/* It lasts for all inputs. */
static inline Model *built_in_model(void)
{
    static Model *model;
    if (!model)
        model = model_load("x86", ROOT "/rules", NULL, NULL);
    g_assert(model);
    return model;
}
