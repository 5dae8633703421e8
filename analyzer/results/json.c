#include "results/json.h"

#include "results/layout.h"

json_t *text_to_json(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string_nocheck(valid) : json_null();
}

json_t *texts_to_json(const GPtrArray *texts)
{
    json_t *list = json_array();
    EACH (const char, text, texts)
        json_array_append_new(list, text_to_json(text));
    return list;
}

static void set_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new_nocheck(object, key, text_to_json(text));
}

static json_t *add_place(json_t *object, Where where)
{
    set_text(object, "file", where.file);
    json_object_set_new_nocheck(object, "line", json_integer(where.line));
    json_object_set_new_nocheck(object, "column", json_integer(where.column));
    set_text(object, "function", where.function);
    return object;
}

/* The place's keys, then those of `more`, which is taken and may be NULL. */
static json_t *place_to_json(Where where, json_t *more)
{
    json_t *object = add_place(json_object(), where);
    if (more)
        json_object_update_new(object, more);
    return object;
}

json_t *notes_to_json(const GArray *notes)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < notes->len; i++) {
        const Note *note = &g_array_index(notes, Note, i);
        json_t *object = place_to_json(note->where, NULL);
        set_text(object, "text", note->text);
        if (note->entry)
            set_text(object, "entry", note->entry);
        json_array_append_new(list, object);
    }
    return list;
}

json_t *finding_to_json(const Finding *finding)
{
    json_t *object = json_object(), *places = json_array();
    set_text(object, "rule", finding->rule);
    set_text(object, "severity", SEVERITY_NAMES[finding->severity]);
    set_text(object, "engine", finding->engine);
    add_place(object, finding->where);
    set_text(object, "message", finding->message);
    set_text(object, "when", finding->when);
    set_text(object, "fingerprint", finding->fingerprint);
    for (const FindingText *text = FINDING_TEXTS; text->key; text++)
        set_text(object, text->key, G_STRUCT_MEMBER(const char *, finding, (long)text->offset));
    for (unsigned i = 0; i < finding->places->len; i++)
        json_array_append_new(places,
                              place_to_json(g_array_index(finding->places, Where, i), NULL));
    json_object_update_new(object,
                           json_pack("{s:b, s:o, s:o, s:o, s:o}", "in_macro", finding->in_macro,
                                     "configurations", texts_to_json(finding->configurations),
                                     "trace", notes_to_json(finding->trace), "places", places,
                                     "macros", notes_to_json(finding->macros)));
    return object;
}

static json_t *store_object(const StoreResult *store)
{
    json_t *rules = json_object();
    for (unsigned i = 0; i < store->rules->len; i++) {
        const RuleVerdict *rule = &g_array_index(store->rules, RuleVerdict, i);
        json_t *verdict = json_pack("{s:s}", "verdict", VERDICT_NAMES[rule->verdict]);
        if (rule->reason)
            json_object_set_new(verdict, "reason", text_to_json(rule->reason));
        if (rule->verdict != VERDICT_PROVED)
            json_object_set(rules, rule->rule, verdict);
        json_decref(verdict);
    }
    return place_to_json(store->where, json_pack("{s:s, s:o}", "verdict",
                                                 VERDICT_NAMES[store->verdict], "rules", rules));
}

static json_t *coverage_object(const Results *results)
{
    json_t *counts = json_object(), *stores = json_array();
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        json_object_set_new(counts, VERDICT_NAMES[verdict],
                            json_integer(results_count_stores(results, verdict)));
    EACH (const StoreResult, store, results->stores)
        json_array_append_new(stores, store_object(store));
    json_t *object = json_pack(
        "{s:b, s:o, s:I, s:o, s:o, s:o, s:o, s:o, s:o}", "complete", !results->failures->len,
        "files", texts_to_json(results->files), "files_in_build",
        (json_int_t)results->files_in_build, "stores", counts, "verdicts", stores, "failures",
        notes_to_json(results->failures), "limits", notes_to_json(results->limits), "unsupported",
        notes_to_json(results->unsupported), "budgets", notes_to_json(results->budgets));
    json_object_set_new(object, "accepted_failures", notes_to_json(results->accepted_failures));
    if (results->patches->len)
        json_object_update_new(
            object, json_pack("{s:o, s:I, s:I}", "choices", notes_to_json(results->choices),
                              "changed_lines", (json_int_t)results->changed_lines, "analysed_lines",
                              (json_int_t)results->analysed_lines));
    return object;
}

static json_t *described(const char *name, const char *description)
{
    return json_pack("{s:o, s:o}", "name", text_to_json(name), "description",
                     text_to_json(description));
}

void map_to_json(const Map *map, json_t *root)
{
    json_t *answers = json_object(), *machines = json_array(), *areas = json_array();
    for (unsigned i = 0; i < map->machines->len; i++) {
        const MapMachine *machine = &g_array_index(map->machines, MapMachine, i);
        json_array_append_new(machines, described(machine->name, machine->description));
    }
    for (unsigned i = 0; i < map->areas->len; i++) {
        const MapArea *area = &g_array_index(map->areas, MapArea, i);
        json_t *row = json_object(), *stores = json_object();
        for (unsigned machine = 0; machine < map->machines->len; machine++) {
            const char *name = g_array_index(map->machines, MapMachine, machine).name;
            const MapCell *cell = map_cell(area, machine);
            json_object_set_new(row, name, json_string(GLOBALITY_NAMES[cell->global]));
            json_object_set_new(stores, name, notes_to_json(cell->stores));
        }
        json_object_set_new(answers, area->name, row);
        json_t *object = described(area->name, area->description);
        json_object_update_new(
            object, json_pack("{s:b, s:o}", "user_visible", area->user_visible, "stores", stores));
        json_array_append_new(areas, object);
    }
    json_object_update_new(root, json_pack("{s:o, s:{s:o, s:o}}", "areas", answers, "map",
                                           "machines", machines, "areas", areas));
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

static void patches_to_json(const GPtrArray *patches, json_t *root)
{
    json_t *list = json_array();
    EACH (const PatchResult, patch, patches)
        json_array_append_new(list, patch_to_json(patch));
    json_object_set_new(root, "patches", list);
}

json_t *results_to_json(const Results *results)
{
    json_t *root = json_pack("{s:i}", "version", FORMAT_VERSION);
    set_text(root, "arch", results->arch);
    set_text(root, "configuration", results->configuration);
    json_object_set_new(root, "configurations", texts_to_json(results->configurations));
    set_text(root, "commit", results->commit);
    json_object_set_new(root, "engines", texts_to_json(results->engines));
    for (Standing standing = 0; standing < STANDING_COUNT; standing++)
        json_object_set_new(root, STANDING_KEYS[standing], json_array());
    EACH (const Finding, finding, results->findings)
        json_array_append_new(json_object_get(root, STANDING_KEYS[finding->standing]),
                              finding_to_json(finding));
    json_object_set_new(root, "coverage", coverage_object(results));
    if (results->map)
        map_to_json(results->map, root);
    if (results->patches->len)
        patches_to_json(results->patches, root);
    return root;
}
