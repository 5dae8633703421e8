#include "results/results.h"

#include "base/cache.h"

#include <inttypes.h>

const char *const SEVERITY_NAMES[] = {"note", "warning", "error", NULL};
const char *const VERDICT_NAMES[] = {"proved", "unknown", "violated", NULL};

Finding *finding_new(void)
{
    Finding *finding = g_new0(Finding, 1);
    finding->trace = g_array_new(false, false, sizeof(Note));
    finding->places = g_array_new(false, false, sizeof(Where));
    finding->macros = g_array_new(false, false, sizeof(Note));
    finding->configurations = g_ptr_array_new();
    finding->sources = g_hash_table_new(g_str_hash, g_str_equal);
    return finding;
}

void finding_free(void *pointer)
{
    Finding *finding = pointer;
    g_array_unref(finding->trace);
    g_array_unref(finding->places);
    g_array_unref(finding->macros);
    g_ptr_array_unref(finding->configurations);
    g_hash_table_unref(finding->sources);
    g_free(finding);
}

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

Results *results_new(void)
{
    Results *results = g_new(Results, 1);
    *results = (Results){.findings = g_ptr_array_new_with_free_func(finding_free),
                         .stores = g_ptr_array_new_with_free_func(store_free),
                         .stores_by_place = g_hash_table_new(hash_where, same_where),
                         .files = g_ptr_array_new(),
                         .engines = g_ptr_array_new(),
                         .compiled = compiled_new(),
                         .patches = g_ptr_array_new_with_free_func(patch_result_free),
                         .explanations = g_ptr_array_new_with_free_func(explanation_free),
                         .failures = g_array_new(false, false, sizeof(Note)),
                         .limits = g_array_new(false, false, sizeof(Note)),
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
    g_array_unref(results->failures);
    g_array_unref(results->limits);
    g_array_unref(results->unsupported);
    g_ptr_array_unref(results->engines);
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
static bool reads_better(const Finding *a, const Finding *b)
{
    int order = (int)a->trace->len - (int)b->trace->len;
    for (unsigned i = 0; !order && i < a->trace->len; i++)
        order = where_compare(&g_array_index(a->trace, Note, i).where,
                              &g_array_index(b->trace, Note, i).where);
    return order < 0;
}

void results_add_finding(Results *results, Finding *finding)
{
    for (unsigned i = 0; i < results->findings->len; i++) {
        Finding *known = results->findings->pdata[i];
        bool one_family = known->in_macro && finding->in_macro &&
                          known->message == finding->message &&
                          known->where.file == finding->where.file;
        int order = compare_causes(finding, known);
        if (order && !one_family)
            continue;
        bool replace = order ? order < 0 : reads_better(finding, known);
        Finding *kept = replace ? finding : known, *dropped = replace ? known : finding;
        g_array_append_vals(kept->places, dropped->places->data, dropped->places->len);
        results->findings->pdata[i] = kept;
        finding_free(dropped);
        return;
    }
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

bool results_has_verdict(const Results *results, Where where, const char *rule)
{
    const StoreResult *store = g_hash_table_lookup(results->stores_by_place, &where);
    for (unsigned i = 0; store && i < store->rules->len; i++)
        if (g_array_index(store->rules, RuleVerdict, i).rule == rule)
            return true;
    return false;
}

static int compare_findings(const void *a, const void *b)
{
    return compare_causes(*(Finding *const *)a, *(Finding *const *)b);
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
    for (unsigned i = array->len; i-- > 1;)
        if (compare(array->data + (i - 1) * size, array->data + i * size) == 0)
            g_array_remove_index(array, i);
}

/* No file, line or message goes in. Findings that are otherwise alike are numbered in order. */
static void give_fingerprints(Results *results)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    EACH (Finding, finding, results->findings) {
        Digest digest = digest_text(digest_text(0, finding->rule), finding->where.function);
        digest = digest_text(digest, finding->spelling ? finding->spelling : "");
        do {
            digest = digest_bytes(digest, "+", 1);
            finding->fingerprint = intern_printf("%016" PRIx64, digest);
        } while (!g_hash_table_add(taken, (void *)finding->fingerprint));
    }
}

void results_finish(Results *results)
{
    g_ptr_array_sort(results->findings, compare_findings);
    g_ptr_array_sort(results->stores, compare_stores);
    g_ptr_array_sort(results->files, compare_strings);
    EACH (Finding, finding, results->findings)
        sort_unique(finding->places, compare_places);
    EACH (StoreResult, store, results->stores)
        g_array_sort(store->rules, compare_rules);
    sort_unique(results->failures, compare_notes);
    sort_unique(results->limits, compare_notes);
    sort_unique(results->unsupported, compare_notes);
    give_fingerprints(results);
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
        count += finding->severity == severity;
    return count;
}
