/* Reads the findings file. Keys that this release does not know are passed over. */
#include "results/json.h"
#include "results/layout.h"

/* A key that is absent or null gives NULL, 0 or an empty list, unless it is required. */
static const json_t *member(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

static bool text_from_json(const json_t *object, const char *key, const char **text, GError **error)
{
    const json_t *value = member(object, key);
    *text = g_intern_string(json_string_value(value));
    return !value || *text || fail(error, "'%s' is not a string", key);
}

static bool required_from_json(const json_t *object, const char *key, const char **text,
                               GError **error)
{
    return text_from_json(object, key, text, error) &&
           (*text || fail(error, "'%s' is missing", key));
}

static bool choice_from_json(const json_t *object, const char *key, const char *const *names,
                             unsigned *index, GError **error)
{
    const char *word = NULL;
    return required_from_json(object, key, &word, error) &&
           choose_word(word, names, key, index, error);
}

static bool number_from_json(const json_t *object, const char *key, unsigned *number,
                             GError **error)
{
    const json_t *value = member(object, key);
    *number = (unsigned)json_integer_value(value);
    return !value || (json_is_integer(value) && *number == json_integer_value(value)) ||
           fail(error, "'%s' is not a whole number from 0 to %u", key, UINT_MAX);
}

typedef bool (*ItemReader)(const json_t *item, void *target, GError **error);

static bool list_from_json(const json_t *object, const char *key, ItemReader read, void *target,
                           GError **error)
{
    const json_t *list = member(object, key);
    if (list && !json_is_array(list))
        return fail(error, "'%s' is not a list", key);
    for (size_t i = 0; i < json_array_size(list); i++)
        if (!read(json_array_get(list, i), target, error)) {
            g_prefix_error(error, "%s[%zu]: ", key, i);
            return false;
        }
    return true;
}

static bool read_string(const json_t *item, void *texts, GError **error)
{
    if (!json_is_string(item))
        return fail(error, "it is not a string");
    g_ptr_array_add(texts, (void *)g_intern_string(json_string_value(item)));
    return true;
}

static bool texts_from_json(const json_t *object, const char *key, GPtrArray *texts, GError **error)
{
    return list_from_json(object, key, read_string, texts, error);
}

static bool place_from_json(const json_t *object, Where *where, GError **error)
{
    return (json_is_object(object) || fail(error, "it is not an object")) &&
           text_from_json(object, "file", &where->file, error) &&
           text_from_json(object, "function", &where->function, error) &&
           number_from_json(object, "line", &where->line, error) &&
           number_from_json(object, "column", &where->column, error);
}

static bool read_place(const json_t *item, void *places, GError **error)
{
    Where where = {0};
    if (!place_from_json(item, &where, error))
        return false;
    g_array_append_val(places, where);
    return true;
}

static bool read_note(const json_t *item, void *notes, GError **error)
{
    Note note = {0};
    if (!place_from_json(item, &note.where, error) ||
        !required_from_json(item, "text", &note.text, error) ||
        !text_from_json(item, "entry", &note.entry, error))
        return false;
    g_array_append_val(notes, note);
    return true;
}

static bool notes_from_json(const json_t *object, const char *key, GArray *notes, GError **error)
{
    return list_from_json(object, key, read_note, notes, error);
}

static bool read_finding(const json_t *item, void *findings, GError **error)
{
    Finding *finding = finding_new();
    g_ptr_array_add(findings, finding);
    finding->in_macro = json_is_true(member(item, "in_macro"));
    for (const FindingText *text = FINDING_TEXTS; text->key; text++)
        if (!text_from_json(item, text->key, G_STRUCT_MEMBER_P(finding, (long)text->offset), error))
            return false;
    return place_from_json(item, &finding->where, error) &&
           required_from_json(item, "rule", &finding->rule, error) &&
           choice_from_json(item, "severity", SEVERITY_NAMES, &finding->severity, error) &&
           required_from_json(item, "engine", &finding->engine, error) &&
           required_from_json(item, "message", &finding->message, error) &&
           required_from_json(item, "fingerprint", &finding->fingerprint, error) &&
           text_from_json(item, "when", &finding->when, error) &&
           texts_from_json(item, "configurations", finding->configurations, error) &&
           notes_from_json(item, "trace", finding->trace, error) &&
           notes_from_json(item, "macros", finding->macros, error) &&
           list_from_json(item, "places", read_place, finding->places, error);
}

static bool findings_from_json(const json_t *object, const char *key, GPtrArray *findings,
                               GError **error)
{
    return list_from_json(object, key, read_finding, findings, error);
}

static bool read_store(const json_t *item, void *results, GError **error)
{
    Where where = {0};
    Verdict worst = VERDICT_PROVED;
    if (!place_from_json(item, &where, error) ||
        !choice_from_json(item, "verdict", VERDICT_NAMES, &worst, error))
        return false;
    StoreResult *store = results_store(results, where);
    store->verdict = MAX(store->verdict, worst);
    json_t *rules = json_object_get(item, "rules");
    for (void *at = json_object_iter(rules); at; at = json_object_iter_next(rules, at)) {
        const json_t *value = json_object_iter_value(at);
        RuleVerdict rule = {.rule = g_intern_string(json_object_iter_key(at))};
        if (!choice_from_json(value, "verdict", VERDICT_NAMES, &rule.verdict, error) ||
            !text_from_json(value, "reason", &rule.reason, error))
            return false;
        results_add_verdict(results, where, rule);
    }
    return true;
}

static bool read_coverage(const json_t *coverage, Results *results, GError **error)
{
    if (json_is_false(member(coverage, "complete")) &&
        !json_array_size(member(coverage, "failures")))
        add_note(results->failures, (Where){0}, "the stored run is marked as incomplete");
    return texts_from_json(coverage, "files", results->files, error) &&
           number_from_json(coverage, "files_in_build", &results->files_in_build, error) &&
           list_from_json(coverage, "verdicts", read_store, results, error) &&
           notes_from_json(coverage, "failures", results->failures, error) &&
           notes_from_json(coverage, "accepted_failures", results->accepted_failures, error) &&
           notes_from_json(coverage, "choices", results->choices, error) &&
           number_from_json(coverage, "changed_lines", &results->changed_lines, error) &&
           number_from_json(coverage, "analysed_lines", &results->analysed_lines, error) &&
           notes_from_json(coverage, "limits", results->limits, error) &&
           notes_from_json(coverage, "unsupported", results->unsupported, error) &&
           notes_from_json(coverage, "budgets", results->budgets, error);
}

static bool read_standings(const json_t *root, GPtrArray *findings, GError **error)
{
    for (Standing standing = 0; standing < STANDING_COUNT; standing++) {
        unsigned first = findings->len;
        if (!findings_from_json(root, STANDING_KEYS[standing], findings, error))
            return false;
        for (unsigned i = first; i < findings->len; i++)
            ((Finding *)findings->pdata[i])->standing = standing;
    }
    return true;
}

static bool check_version(const json_t *root, GError **error)
{
    json_int_t version = json_integer_value(member(root, "version"));
    if (version > FORMAT_VERSION)
        return fail(error, "it has format version %lld, and this pteflow reads up to %d", version,
                    FORMAT_VERSION);
    return (version > 0 && member(root, "findings") && json_is_object(member(root, "coverage"))) ||
           fail(error, "it was not written by pteflow --format json: it needs the keys 'version', "
                       "'findings' and 'coverage'");
}

static bool read_machine(const json_t *item, void *map, GError **error)
{
    MapMachine machine = {0};
    if (!required_from_json(item, "name", &machine.name, error) ||
        !text_from_json(item, "description", &machine.description, error))
        return false;
    g_array_append_val(((Map *)map)->machines, machine);
    return true;
}

typedef struct {
    Map *map;
    const json_t *answers;
} AreaReader;

static bool read_area(const json_t *item, void *target, GError **error)
{
    const AreaReader *reader = target;
    const char *name = NULL, *description = NULL;
    if (!required_from_json(item, "name", &name, error) ||
        !text_from_json(item, "description", &description, error))
        return false;
    const MapArea *area = map_add_area(reader->map, name, description,
                                       json_is_true(json_object_get(item, "user_visible")));
    for (unsigned i = 0; i < reader->map->machines->len; i++) {
        const char *machine = g_array_index(reader->map->machines, MapMachine, i).name;
        MapCell *cell = map_cell(area, i);
        if (!choice_from_json(json_object_get(reader->answers, name), machine, GLOBALITY_NAMES,
                              &cell->global, error) ||
            !notes_from_json(json_object_get(item, "stores"), machine, cell->stores, error))
            return false;
    }
    return true;
}

/* Without its keys, *map stays NULL. */
static bool map_from_json(const json_t *root, Map **map, GError **error)
{
    const json_t *details = json_object_get(root, "map");
    if (!details)
        return true;
    g_autoptr(Map) read = map_new();
    AreaReader reader = {read, json_object_get(root, "areas")};
    if (!list_from_json(details, "machines", read_machine, read, error) ||
        !list_from_json(details, "areas", read_area, &reader, error))
        return false;
    *map = g_steal_pointer(&read);
    return true;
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

static bool patches_from_json(const json_t *root, GPtrArray *patches, GError **error)
{
    return list_from_json(root, "patches", patch_from_json, patches, error);
}

Results *results_from_json(const json_t *root, GError **error)
{
    g_autoptr(Results) results = results_new();
    bool read = check_version(root, error) && text_from_json(root, "arch", &results->arch, error) &&
                text_from_json(root, "configuration", &results->configuration, error) &&
                texts_from_json(root, "configurations", results->configurations, error) &&
                text_from_json(root, "commit", &results->commit, error) &&
                texts_from_json(root, "engines", results->engines, error) &&
                read_standings(root, results->findings, error) &&
                read_coverage(member(root, "coverage"), results, error) &&
                map_from_json(root, &results->map, error) &&
                patches_from_json(root, results->patches, error);
    return read ? g_steal_pointer(&results) : NULL;
}

Results *results_load(const char *path, GError **error)
{
    g_autofree char *text = read_text(path, error);
    if (!text)
        return NULL;
    json_error_t problem;
    g_autoptr(json_t) root = json_loads(text, 0, &problem);
    Results *results = root ? results_from_json(root, error) : NULL;
    if (!*text)
        fail(error, "%s is empty", path);
    else if (!root)
        fail(error, "%s:%d: this is not JSON, or it is cut short: %s", path, problem.line,
             problem.text);
    else if (!results)
        g_prefix_error(error, "%s: ", path);
    return results;
}
