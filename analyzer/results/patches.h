/* What each patch of a series does. Strings are interned. */
#pragma once

#include "results/map.h"

/* Where a patch comes from. All but the subject may be NULL. */
typedef struct {
    const char *subject; /* without [PATCH ...] */
    const char *author, *commit;
    const char *mail_subject, *message_id, *references; /* of the mail that carried it */
} PatchOrigin;

typedef struct {
    unsigned number; /* from 1, in the order of the list */
    PatchOrigin origin;
    const char *diff; /* as git prints it; results/diff.h reads it */
    GPtrArray
        *introduced;  /* fingerprints in Results.findings, whose lines are as after this patch */
    GPtrArray *fixed; /* Finding, as it was before this patch */
    GArray *remarks;  /* Note: what else a reviewer should know */
    Map *map;         /* after this patch, if it changes the map; else NULL */
} PatchResult;

/* Appends an empty one. */
PatchResult *patches_add(GPtrArray *patches);
void patch_result_free(void *pointer);

/* The patch that brings in the finding, and the later one that mends it. Each may be NULL. */
const PatchResult *patch_introducing(const GPtrArray *patches, const char *fingerprint);
const PatchResult *patch_mending(const GPtrArray *patches, const char *fingerprint);
