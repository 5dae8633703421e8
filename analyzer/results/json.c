#include "results/json.h"

enum { FORMAT_VERSION = 1 };

static json_t *text(const char *string)
{
    g_autofree char *valid = string ? g_utf8_make_valid(string, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

/* The place's keys, then those of `more`. */
static json_t *placed(Where where, json_t *more)
{
    json_t *object =
        json_pack("{s:o, s:I, s:I, s:o}", "file", text(where.file), "line", (json_int_t)where.line,
                  "column", (json_int_t)where.column, "function", text(where.function));
    if (more)
        json_object_update_new(object, more);
    return object;
}

static json_t *notes(const GArray *array)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < array->len; i++) {
        const Note *note = &g_array_index(array, Note, i);
        json_array_append_new(list,
                              placed(note->where, json_pack("{s:o}", "text", text(note->text))));
    }
    return list;
}

static json_t *finding_object(const Finding *finding)
{
    json_t *places = json_array();
    for (unsigned i = 0; i < finding->places->len; i++)
        json_array_append_new(places, placed(g_array_index(finding->places, Where, i), NULL));
    json_t *object = json_pack("{s:o, s:s, s:s}", "rule", text(finding->rule), "severity",
                               SEVERITY_NAMES[finding->severity], "engine", finding->engine);
    json_t *rest = json_pack(
        "{s:o, s:o, s:o, s:o, s:o, s:o, s:s, s:o, s:o}", "message", text(finding->message), "when",
        text(finding->when), "area", text(finding->area), "before", text(finding->before), "after",
        text(finding->after), "fix", text(finding->fix), "fingerprint", finding->fingerprint,
        "trace", notes(finding->trace), "places", places);
    json_object_update_new(object, placed(finding->where, rest));
    return object;
}

static json_t *store_object(const StoreResult *store)
{
    json_t *rules = json_object();
    for (unsigned i = 0; i < store->rules->len; i++) {
        const RuleVerdict *rule = &g_array_index(store->rules, RuleVerdict, i);
        json_t *verdict = json_pack("{s:s}", "verdict", VERDICT_NAMES[rule->verdict]);
        if (rule->reason)
            json_object_set_new(verdict, "reason", text(rule->reason));
        if (rule->verdict != VERDICT_PROVED)
            json_object_set(rules, rule->rule, verdict);
        json_decref(verdict);
    }
    return placed(store->where, json_pack("{s:s, s:o}", "verdict", VERDICT_NAMES[store->verdict],
                                          "rules", rules));
}

static json_t *coverage_object(const Results *results)
{
    json_t *files = json_array(), *counts = json_object(), *stores = json_array();
    EACH (const char, file, results->files)
        json_array_append_new(files, text(file));
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        json_object_set_new(counts, VERDICT_NAMES[verdict],
                            json_integer(results_count_stores(results, verdict)));
    EACH (const StoreResult, store, results->stores)
        json_array_append_new(stores, store_object(store));
    return json_pack("{s:b, s:o, s:o, s:o, s:o, s:o, s:o}", "complete", !results->failures->len,
                     "files", files, "stores", counts, "verdicts", stores, "failures",
                     notes(results->failures), "limits", notes(results->limits), "unsupported",
                     notes(results->unsupported));
}

json_t *results_to_json(const Results *results)
{
    json_t *findings = json_array();
    EACH (const Finding, finding, results->findings)
        json_array_append_new(findings, finding_object(finding));
    json_t *root =
        json_pack("{s:i, s:o, s:o, s:o}", "version", FORMAT_VERSION, "arch", text(results->arch),
                  "findings", findings, "coverage", coverage_object(results));
    if (results->map)
        map_to_json(results->map, root);
    if (results->patches->len)
        patches_to_json(results->patches, root);
    return root;
}
