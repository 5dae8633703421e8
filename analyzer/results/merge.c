#include "results/merge.h"

#include "results/identity.h"
#include "results/suppress.h"
#include "results/when.h"

const char *configuration_name(const Results *results)
{
    if (!results->configuration || !*results->configuration)
        return NULL;
    g_autofree char *name = g_path_get_basename(results->configuration),
                    *folder = g_path_get_dirname(results->configuration),
                    *folder_name = g_path_get_basename(folder);
    if (!g_str_equal(name, ".config") && !g_str_equal(name, "compile_commands.json"))
        return g_intern_string(name);
    return strchr("./", *folder_name) ? NULL : g_intern_string(folder_name);
}

/* The machines of a matrix often all build in a folder of the same name. */
static GPtrArray *name_runs(const GPtrArray *runs, char *const *paths)
{
    GPtrArray *names = g_ptr_array_new();
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    bool distinct = true;
    EACH (const Results, run, runs)
        distinct &=
            run->configurations->len ||
            (configuration_name(run) && g_hash_table_add(taken, (void *)configuration_name(run)));
    for (unsigned i = 0; i < runs->len; i++)
        g_ptr_array_add(names, (void *)g_intern_string(distinct ? configuration_name(runs->pdata[i])
                                                                : paths[i]));
    return names;
}

typedef struct {
    const GPtrArray *runs;
    Results *merged;
    GHashTable *findings; /* identity() -> Finding in `merged` */
    GHashTable *blamed;   /* Finding in `merged` -> the PatchResult that brings it in */
    GHashTable *files;    /* the set of merged->files */
    GHashTable *mended;   /* identity() of the findings that the patches fix */
} Merger;

/* The runs are of one tree, so the place decides. Fingerprints cannot: like findings are numbered,
 * and each configuration sees other ones. */
static void *identity(const Finding *finding, unsigned patch)
{
    const unsigned apart[] = {patch, finding->standing == STANDING_FIXED};
    Digest digest = digest_text(digest_kind(finding), finding->message);
    return GSIZE_TO_POINTER(
        digest_place(digest_bytes(digest, apart, sizeof apart), finding->where));
}

static void add_names(GPtrArray *names, const GPtrArray *more, const char *otherwise)
{
    EACH (const char, name, more)
        add_unique(names, name);
    if (!more->len)
        add_unique(names, otherwise);
}

static void merge_finding(const Merger *merger, const Finding *finding, const char *name,
                          const PatchResult *patch)
{
    void *key = identity(finding, patch ? patch->number : 0);
    Finding *known = g_hash_table_lookup(merger->findings, key);
    if (known) {
        g_array_append_vals(known->places, finding->places->data, finding->places->len);
        /* A finding can need other machines in each configuration. */
        known->when = when_either(known->when, finding->when);
        known->standing = MIN(known->standing, finding->standing);
    } else {
        g_hash_table_insert(merger->findings, key, known = finding_copy(finding));
        g_hash_table_insert(merger->blamed, known, (void *)patch);
        results_add_finding(merger->merged, known);
    }
    add_names(known->configurations, finding->configurations, name);
}

static void merge_named_notes(GArray *notes, const GArray *more, const char *name)
{
    for (unsigned i = 0; i < more->len; i++) {
        const Note *note = &g_array_index(more, Note, i);
        add_note(notes, note->where, name ? intern_printf("%s: %s", name, note->text) : note->text);
    }
}

static void merge_coverage(const Merger *merger, const Results *run, const char *name)
{
    Results *merged = merger->merged;
    EACH (const char, file, run->files)
        if (g_hash_table_add(merger->files, (void *)file))
            g_ptr_array_add(merged->files, (void *)file);
    merged->files_in_build = MAX(merged->files_in_build, run->files_in_build);
    merged->files_in_build = MAX(merged->files_in_build, merged->files->len);
    EACH (const StoreResult, store, run->stores) {
        results_store(merged, store->where);
        for (unsigned i = 0; i < store->rules->len; i++)
            results_add_verdict(merged, store->where, g_array_index(store->rules, RuleVerdict, i));
    }
    EACH (const char, engine, run->engines)
        add_unique(merged->engines, engine);
    /* The notes of an earlier merge have their names already. */
    const char *prefix = run->configurations->len ? NULL : name;
    merge_named_notes(merged->failures, run->failures, prefix);
    merge_named_notes(merged->accepted_failures, run->accepted_failures, prefix);
    merge_named_notes(merged->choices, run->choices, NULL);
    merged->changed_lines = MAX(merged->changed_lines, run->changed_lines);
    merged->analysed_lines = MAX(merged->analysed_lines, run->analysed_lines);
    merge_named_notes(merged->limits, run->limits, prefix);
    merge_named_notes(merged->unsupported, run->unsupported, NULL);
    merge_named_notes(merged->budgets, run->budgets, NULL);
}

static bool has_note(const GArray *notes, const Note *note)
{
    for (unsigned i = 0; i < notes->len; i++)
        if (g_array_index(notes, Note, i).text == note->text &&
            !where_compare(&g_array_index(notes, Note, i).where, &note->where))
            return true;
    return false;
}

static bool is_in_all_runs(const Merger *merger, const PatchResult *patch, const Note *remark)
{
    EACH (const Results, run, merger->runs)
        if (!has_note(((const PatchResult *)run->patches->pdata[patch->number - 1])->remarks,
                      remark))
            return false;
    return true;
}

static void merge_patch(const Merger *merger, PatchResult *merged, const PatchResult *patch,
                        const char *prefix)
{
    for (unsigned i = 0; i < patch->remarks->len; i++) {
        const Note *remark = &g_array_index(patch->remarks, Note, i);
        if (prefix && !is_in_all_runs(merger, merged, remark))
            add_note(merged->remarks, remark->where, intern_printf("%s: %s", prefix, remark->text));
        else if (!has_note(merged->remarks, remark))
            add_note(merged->remarks, remark->where, remark->text);
    }
    EACH (const Finding, finding, patch->fixed)
        if (g_hash_table_add(merger->mended, identity(finding, patch->number)))
            g_ptr_array_add(merged->fixed, finding_copy(finding));
}

static void merge_run(const Merger *merger, const Results *run, const char *name)
{
    g_autoptr(GHashTable) causes = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < run->patches->len; i++) {
        const PatchResult *patch = run->patches->pdata[i];
        PatchResult *merged = merger->merged->patches->pdata[i];
        merge_patch(merger, merged, patch, run->configurations->len ? NULL : name);
        EACH (const char, fingerprint, patch->introduced)
            g_hash_table_insert(causes, (void *)fingerprint, merged);
    }
    EACH (const Finding, finding, run->findings)
        merge_finding(merger, finding, name, g_hash_table_lookup(causes, finding->fingerprint));
    add_names(merger->merged->configurations, run->configurations, name);
    merge_coverage(merger, run, name);
}

static void *comment_key(const Finding *finding, const char *rule)
{
    Digest digest = digest_optional(digest_optional(0, finding->where.file), rule);
    return GSIZE_TO_POINTER(digest_optional(digest, finding->suppression));
}

/* What one configuration still has is not fixed, and a comment that one needs is not stale. */
static void drop_refuted(GPtrArray *findings)
{
    g_autoptr(GHashTable) live = index_fingerprints(findings),
                          needed = g_hash_table_new(NULL, NULL);
    EACH (const Finding, finding, findings)
        if (finding->standing == STANDING_SUPPRESSED)
            g_hash_table_add(needed, comment_key(finding, finding->rule));
    for (unsigned i = findings->len; i-- > 0;) {
        const Finding *finding = findings->pdata[i];
        if (finding->standing == STANDING_FIXED
                ? g_hash_table_contains(live, finding->fingerprint)
                : g_str_equal(finding->rule, STALE_SUPPRESSION) &&
                      g_hash_table_contains(needed, comment_key(finding, finding->spelling)))
            g_ptr_array_remove_index_fast(findings, i);
    }
}

static bool same_patches(const GPtrArray *a, const GPtrArray *b)
{
    bool same = a->len == b->len;
    for (unsigned i = 0; same && i < a->len; i++)
        same = !g_strcmp0(((const PatchResult *)a->pdata[i])->diff,
                          ((const PatchResult *)b->pdata[i])->diff);
    return same;
}

static Results *begin_merge(const GPtrArray *runs, char *const *paths, GError **error)
{
    const Results *first = runs->pdata[0];
    g_autoptr(Results) merged = results_new();
    merged->arch = first->arch;
    merged->commit = first->commit;
    merged->configuration = g_intern_string("merged");
    for (unsigned i = 0; i < runs->len; i++) {
        const Results *run = runs->pdata[i];
        if (!same_patches(first->patches, run->patches)) {
            fail(error, "cannot merge %s with %s: they are not about the same patches", paths[0],
                 paths[i]);
            return NULL;
        }
        if (run->commit != first->commit)
            merged->commit = NULL;
        if (run->commit && first->commit && run->commit != first->commit)
            add_note(merged->limits, (Where){0},
                     intern_printf("%s and %s are of different commits, so a finding that moved is "
                                   "listed twice",
                                   paths[0], paths[i]));
        if (run->map)
            add_note(merged->limits, (Where){0},
                     "a map holds for one configuration, and is left out of a merge");
    }
    EACH (const PatchResult, patch, first->patches) {
        PatchResult *copy = patches_add(merged->patches);
        copy->origin = patch->origin;
        copy->diff = patch->diff;
    }
    return g_steal_pointer(&merged);
}

Results *results_merge(const GPtrArray *runs, char *const *paths, GError **error)
{
    Results *merged = begin_merge(runs, paths, error);
    if (!merged)
        return NULL;
    g_autoptr(GHashTable) findings = g_hash_table_new(NULL, NULL),
                          blamed = g_hash_table_new(NULL, NULL),
                          files = g_hash_table_new(NULL, NULL),
                          mended = g_hash_table_new(NULL, NULL);
    Merger merger = {runs, merged, findings, blamed, files, mended};
    g_autoptr(GPtrArray) names = name_runs(runs, paths);
    for (unsigned i = 0; i < runs->len; i++)
        merge_run(&merger, runs->pdata[i], names->pdata[i]);
    drop_refuted(merged->findings);
    results_finish(merged);
    EACH (const Finding, finding, merged->findings) {
        const PatchResult *patch = g_hash_table_lookup(blamed, finding);
        if (patch)
            g_ptr_array_add(patch->introduced, (void *)finding->fingerprint);
    }
    return merged;
}
