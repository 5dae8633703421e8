#include "results/results.h"

PatchResult *patches_add(GPtrArray *patches)
{
    PatchResult *patch = g_new(PatchResult, 1);
    *patch = (PatchResult){.number = patches->len + 1,
                           .diff = "",
                           .introduced = g_ptr_array_new(),
                           .fixed = g_ptr_array_new_with_free_func(finding_free),
                           .remarks = g_array_new(false, false, sizeof(Note))};
    g_ptr_array_add(patches, patch);
    return patch;
}

void patch_result_free(void *pointer)
{
    PatchResult *patch = pointer;
    g_ptr_array_unref(patch->introduced);
    g_ptr_array_unref(patch->fixed);
    g_array_unref(patch->remarks);
    g_clear_pointer(&patch->map, map_free);
    g_free(patch);
}

const PatchResult *patch_introducing(const GPtrArray *patches, const char *fingerprint)
{
    EACH (const PatchResult, patch, patches)
        if (g_ptr_array_find(patch->introduced, fingerprint, NULL))
            return patch;
    return NULL;
}

const PatchResult *patch_mending(const GPtrArray *patches, const char *fingerprint)
{
    const PatchResult *cause = patch_introducing(patches, fingerprint);
    EACH (const PatchResult, patch, patches)
        EACH (const Finding, finding, patch->fixed)
            if (finding->fingerprint == fingerprint && (!cause || patch->number > cause->number))
                return patch;
    return NULL;
}
