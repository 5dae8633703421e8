/* The page of reports/page with the results in it. reports/page/types.d.ts describes the data. */
#include "reports/report.h"

#include "results/diff.h"
#include "results/json.h"
#include "results/when.h"

static const unsigned char PAGE[] = {
#include "page.inc"
    0};
static const char DATA_MARK[] = "\"REPORT\"";

static const char *const STANDINGS[] = {[STANDING_NEW] = "new",
                                        [STANDING_OLD] = "old",
                                        [STANDING_FIXED] = "fixed",
                                        [STANDING_SUPPRESSED] = "suppressed"};

typedef struct {
    json_t *findings, *sources;
    GHashTable *source_numbers; /* interned text -> its place in `sources` */
} Page;

/* Findings name their files' texts by number, so that each is held once. */
static json_t *source_numbers(Page *page, GHashTable *sources)
{
    json_t *numbers = json_object();
    g_autoptr(GList) files = g_list_sort(g_hash_table_get_keys(sources), (GCompareFunc)g_strcmp0);
    for (const GList *file = files; file; file = file->next) {
        void *text = g_hash_table_lookup(sources, file->data), *number = NULL;
        if (!g_hash_table_lookup_extended(page->source_numbers, text, NULL, &number)) {
            number = GSIZE_TO_POINTER(json_array_size(page->sources));
            g_hash_table_insert(page->source_numbers, text, number);
            json_array_append_new(page->sources, text_to_json(text));
        }
        g_autofree char *key = g_utf8_make_valid(file->data, -1);
        json_object_set_new(numbers, key, json_integer(GPOINTER_TO_INT(number)));
    }
    return numbers;
}

static json_t *diff_to_json(const char *text)
{
    g_autoptr(Diff) diff = diff_read(text ? text : "");
    json_t *files = json_array();
    EACH (const DiffFile, file, diff->files) {
        json_t *lines = json_array();
        for (unsigned i = 0; i < file->lines->len; i++) {
            const DiffLine *line = diff_line(file, i);
            json_array_append_new(lines,
                                  json_pack("[I, I, o]", (json_int_t)line->old_line,
                                            (json_int_t)line->new_line, text_to_json(line->text)));
        }
        json_array_append_new(files,
                              json_pack("{s:o, s:o, s:o}", "from", text_to_json(file->old_path),
                                        "to", text_to_json(file->new_path), "lines", lines));
    }
    return files;
}

static json_t *when_to_json(const char *when)
{
    json_t *list = json_array();
    g_auto(GStrv) alternatives = when_alternatives(when ? when : "");
    for (char **alternative = alternatives; *alternative; alternative++) {
        json_t *all = json_array();
        g_auto(GStrv) terms = when_terms(*alternative);
        for (char **term = terms; *term; term++)
            json_array_append_new(all, text_to_json(*term));
        json_array_append_new(list, all);
    }
    return list;
}

static void add_finding(Page *page, const Finding *finding, Standing standing,
                        const PatchResult *introducer, const PatchResult *mender)
{
    json_t *object = finding_to_json(finding);
    json_object_update_new(
        object, json_pack("{s:s, s:o, s:I, s:I}", "standing", STANDINGS[standing], "sources",
                          source_numbers(page, finding->sources), "introduced_by",
                          (json_int_t)(introducer ? introducer->number : 0), "fixed_by",
                          (json_int_t)(mender ? mender->number : 0)));
    json_object_set_new(object, "diff", diff_to_json(finding->diff));
    json_object_set_new(object, "when", when_to_json(finding->when));
    json_array_append_new(page->findings, object);
}

static json_t *patch_to_json(const PatchResult *patch)
{
    json_t *object =
        json_pack("{s:I, s:o, s:o, s:o, s:o, s:o}", "number", (json_int_t)patch->number, "subject",
                  text_to_json(patch->origin.subject), "author", text_to_json(patch->origin.author),
                  "commit", text_to_json(patch->origin.commit), "remarks",
                  notes_to_json(patch->remarks), "files", diff_to_json(patch->diff));
    if (patch->map)
        map_to_json(patch->map, object);
    return object;
}

static json_t *highlights_to_json(const Model *model, const Rule *rule)
{
    json_t *letters = json_array();
    EACH (const char, name, rule->highlights) {
        const Flag *flag = model_find(model->flags, name);
        if (flag->letter)
            json_array_append_new(letters, text_to_json(flag->letter));
    }
    return letters;
}

static json_t *rules_to_json(const Model *model)
{
    json_t *list = json_array();
    EACH (const Rule, rule, model->rules)
        json_array_append_new(
            list,
            json_pack("{s:o, s:o, s:o, s:o, s:o, s:o}", "id", text_to_json(rule->id), "summary",
                      text_to_json(rule->summary), "description", text_to_json(rule->description),
                      "wrong", text_to_json(rule->wrong), "right", text_to_json(rule->right),
                      "highlights", highlights_to_json(model, rule)));
    return list;
}

static json_t *flags_to_json(const GPtrArray *flags)
{
    json_t *list = json_array();
    EACH (const Flag, flag, flags)
        if (flag->letter)
            json_array_append_new(list, json_pack("{s:b, s:o, s:o}", "typical", flag->typical,
                                                  "letter", text_to_json(flag->letter), "macro",
                                                  text_to_json(flag->macro)));
    return list;
}

/* The findings file without its findings and patches, of which the page needs more. */
static json_t *frame_to_json(const Report *report)
{
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    Results frame = *report->results;
    frame.findings = frame.patches = none;
    json_t *root = results_to_json(&frame);
    /* The folders above the tree are the user's own business. */
    g_autofree char *tree = frame.tree ? g_path_get_basename(frame.tree) : NULL;
    const Model *model = report->model;
    json_object_set_new(root, "opens_on_map", json_boolean(frame.map && frame.map->is_subject));
    json_object_update_new(root, json_pack("{s:s, s:o, s:o, s:o}", "program", VERSION, "tree",
                                           text_to_json(tree), "rules",
                                           model ? rules_to_json(model) : json_array(), "flags",
                                           flags_to_json(model ? model->flags : none)));
    return root;
}

static json_t *page_to_json(const Report *report)
{
    const GPtrArray *patches = report->results->patches;
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    Page page = {json_array(), json_array(), numbers};
    EACH (const Finding, finding, report->results->findings)
        add_finding(&page, finding, finding->standing,
                    patch_introducing(patches, finding->fingerprint),
                    patch_mending(patches, finding->fingerprint));
    json_t *patch_list = json_array();
    EACH (const PatchResult, patch, patches) {
        EACH (const Finding, finding, patch->fixed)
            add_finding(&page, finding, STANDING_FIXED, NULL, patch);
        json_array_append_new(patch_list, patch_to_json(patch));
    }
    json_t *root = frame_to_json(report);
    json_object_update_new(root, json_pack("{s:o, s:o, s:o}", "findings", page.findings, "patches",
                                           patch_list, "sources", page.sources));
    return root;
}

/* Without a '<', nothing in the data can end its script element. */
static int append_escaped(const char *bytes, size_t size, void *out)
{
    for (const char *angle; (angle = memchr(bytes, '<', size)); bytes = angle + 1) {
        g_string_append_len(out, bytes, angle - bytes);
        g_string_append(out, "\\u003c");
        size -= (size_t)(angle - bytes) + 1;
    }
    g_string_append_len(out, bytes, (gssize)size);
    return 0;
}

void report_html(const Report *report, GString *out)
{
    const char *page = (const char *)PAGE, *mark = strstr(page, DATA_MARK);
    g_autoptr(json_t) data = page_to_json(report);
    g_string_append_len(out, page, mark - page);
    json_dump_callback(data, append_escaped, out, JSON_COMPACT);
    g_string_append(out, mark + strlen(DATA_MARK));
}
