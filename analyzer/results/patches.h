/* What each patch of a series does. Strings are interned. */
#pragma once

#include "results/map.h"

typedef struct {
    unsigned number;
    const char *subject, *author; /* the author may be NULL */
    const char *diff;             /* as git prints it */
    GPtrArray *introduced;        /* the fingerprints of findings in Results.findings */
    GPtrArray *fixed;             /* Finding, as it was before this patch */
    GArray *remarks;              /* Note: what else a reviewer should know */
    Map *map;                     /* after this patch, if it changes the map; else NULL */
} PatchResult;

void patch_result_free(void *patch);

/* The key "patches" at the top level of the findings file. */
void patches_to_json(const GPtrArray *patches, json_t *root);
bool patches_from_json(const json_t *root, GPtrArray *patches, GError **error);
