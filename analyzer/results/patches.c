#include "results/json.h"

static const struct {
    const char *key;
    size_t offset;
} ORIGIN_KEYS[] = {{"subject", offsetof(PatchOrigin, subject)},
                   {"author", offsetof(PatchOrigin, author)},
                   {"commit", offsetof(PatchOrigin, commit)},
                   {"mail_subject", offsetof(PatchOrigin, mail_subject)},
                   {"message_id", offsetof(PatchOrigin, message_id)},
                   {"references", offsetof(PatchOrigin, references)}};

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

static json_t *patch_to_json(const PatchResult *patch)
{
    json_t *object = json_pack("{s:I}", "number", (json_int_t)patch->number);
    for (size_t i = 0; i < G_N_ELEMENTS(ORIGIN_KEYS); i++)
        json_object_set_new(
            object, ORIGIN_KEYS[i].key,
            text_to_json(G_STRUCT_MEMBER(const char *, &patch->origin, ORIGIN_KEYS[i].offset)));
    json_t *fingerprints = json_array(), *fixed = json_array();
    EACH (const Finding, finding, patch->fixed) {
        json_array_append_new(fingerprints, text_to_json(finding->fingerprint));
        json_array_append_new(fixed, finding_to_json(finding));
    }
    json_object_update_new(object, json_pack("{s:o, s:o, s:o, s:o, s:o}", "introduced",
                                             texts_to_json(patch->introduced), "fixed",
                                             fingerprints, "fixed_findings", fixed, "remarks",
                                             notes_to_json(patch->remarks), "diff",
                                             text_to_json(patch->diff)));
    if (patch->map)
        map_to_json(patch->map, object);
    return object;
}

void patches_to_json(const GPtrArray *patches, json_t *root)
{
    json_t *list = json_array();
    EACH (const PatchResult, patch, patches)
        json_array_append_new(list, patch_to_json(patch));
    json_object_set_new(root, "patches", list);
}

static bool patch_from_json(const json_t *object, void *patches, GError **error)
{
    PatchResult *patch = patches_add(patches);
    for (size_t i = 0; i < G_N_ELEMENTS(ORIGIN_KEYS); i++)
        if (!text_from_json(object, ORIGIN_KEYS[i].key,
                            G_STRUCT_MEMBER_P(&patch->origin, ORIGIN_KEYS[i].offset), error))
            return false;
    const char *diff = NULL;
    if (!text_from_json(object, "diff", &diff, error))
        return false;
    patch->diff = diff ? diff : "";
    return required_from_json(object, "subject", &patch->origin.subject, error) &&
           texts_from_json(object, "introduced", patch->introduced, error) &&
           findings_from_json(object, "fixed_findings", patch->fixed, error) &&
           notes_from_json(object, "remarks", patch->remarks, error) &&
           map_from_json(object, &patch->map, error);
}

bool patches_from_json(const json_t *root, GPtrArray *patches, GError **error)
{
    return list_from_json(root, "patches", patch_from_json, patches, error);
}
