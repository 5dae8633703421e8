/* What the fuzzers share. */
#pragma once

#include "check/model.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const char *bytes, size_t size);

/* It lasts for all inputs. */
static inline Model *built_in_model(void)
{
    static Model *model;
    if (!model) {
        g_autoptr(GPtrArray) folders = g_ptr_array_new();
        g_ptr_array_add(folders, ROOT "/rules");
        model = model_load("x86", folders, NULL);
    }
    g_assert(model);
    return model;
}
