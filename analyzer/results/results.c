#include "results/results.h"

#include "results/identity.h"

const char *const VERDICT_NAMES[] = {"proved", "unknown", "violated", NULL};

static void story_clear(void *story)
{
    g_array_unref(((FlagStory *)story)->trace);
}

Explanation *explanation_new(void)
{
    Explanation *explanation = g_new0(Explanation, 1);
    explanation->flags = g_array_new(false, false, sizeof(FlagStory));
    g_array_set_clear_func(explanation->flags, story_clear);
    return explanation;
}

void explanation_free(void *explanation)
{
    g_array_unref(((Explanation *)explanation)->flags);
    g_free(explanation);
}

static void store_free(void *pointer)
{
    StoreResult *store = pointer;
    g_array_unref(store->rules);
    g_free(store);
}

static unsigned hash_where(const void *pointer)
{
    const Where *where = pointer;
    return g_direct_hash(where->file) + where->line * 131 + where->column;
}

static gboolean same_where(const void *a, const void *b)
{
    return where_compare(a, b) == 0;
}

ModelPart *results_add_part(Results *results, const char *kind, const char *name)
{
    ModelPart *part = g_new(ModelPart, 1);
    *part = (ModelPart){kind, name, .detail = "", .places = g_array_new(false, false, sizeof(Note)),
                        .excused = g_array_new(false, false, sizeof(Note))};
    g_ptr_array_add(results->model_parts, part);
    return part;
}

static void part_free(void *pointer)
{
    ModelPart *part = pointer;
    g_array_unref(part->places);
    g_array_unref(part->excused);
    g_free(part);
}

Results *results_new(void)
{
    Results *results = g_new(Results, 1);
    *results = (Results){.findings = g_ptr_array_new_with_free_func(finding_free),
                         .stores = g_ptr_array_new_with_free_func(store_free),
                         .stores_by_place = g_hash_table_new(hash_where, same_where),
                         .files = g_ptr_array_new(),
                         .engines = g_ptr_array_new(),
                         .configurations = g_ptr_array_new(),
                         .compiled = compiled_new(),
                         .patches = g_ptr_array_new_with_free_func(patch_result_free),
                         .explanations = g_ptr_array_new_with_free_func(explanation_free),
                         .model_parts = g_ptr_array_new_with_free_func(part_free),
                         .failures = g_array_new(false, false, sizeof(Note)),
                         .accepted_failures = g_array_new(false, false, sizeof(Note)),
                         .choices = g_array_new(false, false, sizeof(Note)),
                         .limits = g_array_new(false, false, sizeof(Note)),
                         .budgets = g_array_new(false, false, sizeof(Note)),
                         .unsupported = g_array_new(false, false, sizeof(Note))};
    return results;
}

void results_free(Results *results)
{
    g_ptr_array_unref(results->findings);
    g_hash_table_unref(results->stores_by_place);
    g_ptr_array_unref(results->stores);
    g_ptr_array_unref(results->files);
    g_ptr_array_unref(results->explanations);
    g_ptr_array_unref(results->model_parts);
    g_array_unref(results->failures);
    g_array_unref(results->accepted_failures);
    g_array_unref(results->choices);
    g_array_unref(results->limits);
    g_array_unref(results->unsupported);
    g_array_unref(results->budgets);
    g_ptr_array_unref(results->engines);
    g_ptr_array_unref(results->configurations);
    g_hash_table_unref(results->compiled);
    g_clear_pointer(&results->map, map_free);
    g_ptr_array_unref(results->patches);
    g_free(results);
}

void add_note(GArray *notes, Where where, const char *text)
{
    Note note = {.where = where, .text = g_intern_string(text)};
    g_array_append_val(notes, note);
}

static int compare_causes(const Finding *a, const Finding *b)
{
    int order = where_compare(&a->where, &b->where);
    if (!order)
        order = strcmp(a->rule, b->rule);
    return order ? order : strcmp(a->message, b->message);
}

/* The shortest trace is shown; among equals, one that does not depend on the order of the work. */
static int compare_traces(const Finding *a, const Finding *b)
{
    int order = (int)a->trace->len - (int)b->trace->len;
    for (unsigned i = 0; !order && i < a->trace->len; i++)
        order = where_compare(&g_array_index(a->trace, Note, i).where,
                              &g_array_index(b->trace, Note, i).where);
    return order;
}

void results_add_finding(Results *results, Finding *finding)
{
    g_ptr_array_add(results->findings, finding);
}

StoreResult *results_store(Results *results, Where where)
{
    StoreResult *store = g_hash_table_lookup(results->stores_by_place, &where);
    if (!store) {
        store = g_new(StoreResult, 1);
        *store =
            (StoreResult){where, VERDICT_PROVED, g_array_new(false, false, sizeof(RuleVerdict))};
        g_ptr_array_add(results->stores, store);
        g_hash_table_insert(results->stores_by_place, &store->where, store);
    }
    return store;
}

void results_add_verdict(Results *results, Where where, RuleVerdict verdict)
{
    StoreResult *store = results_store(results, where);
    store->verdict = MAX(store->verdict, verdict.verdict);
    for (unsigned i = 0; i < store->rules->len; i++) {
        RuleVerdict *known = &g_array_index(store->rules, RuleVerdict, i);
        if (known->rule != verdict.rule)
            continue;
        if (verdict.verdict > known->verdict ||
            (verdict.verdict == known->verdict && g_strcmp0(verdict.reason, known->reason) < 0))
            *known = verdict;
        return;
    }
    g_array_append_val(store->rules, verdict);
}

static int compare_findings(const void *a, const void *b)
{
    const Finding *first = *(Finding *const *)a, *second = *(Finding *const *)b;
    int order = compare_causes(first, second);
    return order ? order : compare_traces(first, second);
}

static int compare_stores(const void *a, const void *b)
{
    return where_compare(&(*(StoreResult *const *)a)->where, &(*(StoreResult *const *)b)->where);
}

static int compare_places(const void *a, const void *b)
{
    return where_compare(a, b);
}

static int compare_notes(const void *a, const void *b)
{
    int order = where_compare(&((const Note *)a)->where, &((const Note *)b)->where);
    return order ? order : strcmp(((const Note *)a)->text, ((const Note *)b)->text);
}

static int compare_rules(const void *a, const void *b)
{
    return strcmp(((const RuleVerdict *)a)->rule, ((const RuleVerdict *)b)->rule);
}

static void sort_unique(GArray *array, GCompareFunc compare)
{
    size_t size = g_array_get_element_size(array);
    g_array_sort(array, compare);
    unsigned kept = 0;
    for (unsigned i = 0; i < array->len; i++)
        if (!kept || compare(array->data + (kept - 1) * size, array->data + i * size) != 0)
            memmove(array->data + kept++ * size, array->data + i * size, size);
    g_array_set_size(array, kept);
}

static void *cause_key(const Finding *finding)
{
    Where where = finding->in_macro ? (Where){.file = finding->where.file} : finding->where;
    return GSIZE_TO_POINTER(
        digest_place(digest_text(digest_text(0, finding->rule), finding->message), where));
}

/* The first of each cause takes the places of the others. One with a fingerprint is settled, and
 * stays apart: a series can bring in two at one place. */
static void join_causes(GPtrArray *findings)
{
    g_autoptr(GHashTable) causes = g_hash_table_new(NULL, NULL);
    size_t count = 0;
    g_autofree Finding **all = (Finding **)g_ptr_array_steal(findings, &count);
    for (size_t i = 0; i < count; i++) {
        void *key = cause_key(all[i]);
        Finding *first = g_hash_table_lookup(causes, key);
        if (first && !all[i]->fingerprint) {
            g_array_append_vals(first->places, all[i]->places->data, all[i]->places->len);
            finding_free(all[i]);
        } else {
            g_hash_table_insert(causes, key, all[i]);
            g_ptr_array_add(findings, all[i]);
        }
    }
}

void sort_notes(GArray *notes)
{
    sort_unique(notes, compare_notes);
}

void results_finish(Results *results)
{
    g_ptr_array_sort(results->findings, compare_findings);
    join_causes(results->findings);
    g_ptr_array_sort(results->stores, compare_stores);
    g_ptr_array_sort(results->files, compare_strings);
    EACH (Finding, finding, results->findings)
        sort_unique(finding->places, compare_places);
    EACH (StoreResult, store, results->stores)
        g_array_sort(store->rules, compare_rules);
    sort_notes(results->failures);
    sort_notes(results->limits);
    sort_notes(results->unsupported);
    sort_notes(results->budgets);
    give_fingerprints(results->findings, NULL);
}

unsigned results_count_stores(const Results *results, Verdict verdict)
{
    unsigned count = 0;
    EACH (const StoreResult, store, results->stores)
        count += store->verdict == verdict;
    return count;
}

unsigned results_count_findings(const Results *results, Severity severity)
{
    unsigned count = 0;
    EACH (const Finding, finding, results->findings)
        count += finding->severity == severity && finding->standing == STANDING_NEW;
    return count;
}

unsigned results_count_standing(const Results *results, Standing standing)
{
    unsigned count = 0;
    EACH (const Finding, finding, results->findings)
        count += finding->standing == standing;
    return count;
}

bool results_ran(const Results *results, const char *engine)
{
    return g_ptr_array_find_with_equal_func(results->engines, engine, g_str_equal, NULL);
}
