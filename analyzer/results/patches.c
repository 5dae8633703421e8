#include "results/results.h"

void patch_result_free(void *patch)
{
    g_free(patch); /* UNBUILT */
}

void patches_to_json(G_GNUC_UNUSED const GPtrArray *patches, G_GNUC_UNUSED json_t *root)
{
    /* UNBUILT */
}

bool patches_from_json(G_GNUC_UNUSED const json_t *root, G_GNUC_UNUSED GPtrArray *patches,
                       G_GNUC_UNUSED GError **error)
{
    return true; /* UNBUILT */
}
