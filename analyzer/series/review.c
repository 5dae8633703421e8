#include "series/step.h"

#include "base/progress.h"
#include "results/identity.h"

typedef struct {
    Series *series;
    const Reviewer *reviewer;
    Results *outcome;
    GPtrArray *checked;   /* Results, in the order of the work */
    GHashTable *by_state; /* state -> Results */
    GHashTable *failures_seen, *added_reasons, *waiting;
    Digest *build_files; /* of the build that is open */
} Review;

/* If the state's own build cannot be made, the one before serves, and the review is incomplete. */
static bool follow_build(const Review *review, const char *state, const char *when, GError **error)
{
    const Reviewer *reviewer = review->reviewer;
    Series *series = review->series;
    Digest digest =
        reviewer->follows_build ? digest_build_files(series, reviewer->policy, state) : 0;
    if (digest == *review->build_files)
        return true;
    *review->build_files = digest;
    if (!series_detach(series, error))
        return false;
    g_autoptr(GError) problem = NULL;
    Build *build = NULL;
    /* The base's headers need not compile under the new options. */
    for (unsigned with_sources = 0; !build && with_sources < 2; with_sources++) {
        g_clear_error(&problem);
        g_autoptr(GHashTable) files =
            find_build_files(series, reviewer->policy, state, with_sources);
        build = reviewer->open_build(reviewer->context, files, &problem);
    }
    series_attach(series, build ? build : series->build, reviewer->files);
    if (!build)
        add_note(review->outcome->failures, (Where){0},
                 intern_printf("%s: the changed build does not work: %s", when, problem->message));
    return true;
}

/* A patch that breaks a common header leaves nothing to check, but the next may mend that. */
static Results *check_or_fail(const Review *review, GError **error)
{
    const Reviewer *reviewer = review->reviewer;
    if (!review->checked->len)
        return reviewer->check(reviewer->context, error);
    g_autoptr(GError) problem = NULL;
    Results *results = reviewer->check(reviewer->context, &problem);
    if (results)
        return results;
    const Results *base = review->checked->pdata[0];
    results = results_new();
    results->arch = base->arch;
    results->configuration = base->configuration;
    results->commit = base->commit;
    results->is_empty = true;
    add_note(results->failures, (Where){0}, problem->message);
    return results;
}

static Results *check_state(const Review *review, const char *state, const char *when,
                            GError **error)
{
    progress("pteflow: checking the state %s", when);
    Results *results =
        follow_build(review, state, when, error) && series_enter(review->series, state, error)
            ? check_or_fail(review, error)
            : NULL;
    if (!results) {
        g_prefix_error(error, "%s: ", when);
        return NULL;
    }
    g_ptr_array_add(review->checked, results);
    g_hash_table_insert(review->by_state, (void *)state, results);
    for (unsigned i = 0; i < results->failures->len; i++) {
        const Note *failure = &g_array_index(results->failures, Note, i);
        const char *key =
            intern_printf("%s %s", failure->where.file ? failure->where.file : "", failure->text);
        if (g_hash_table_add(review->failures_seen, (void *)key))
            add_note(review->outcome->failures, failure->where,
                     intern_printf("%s: %s", when, failure->text));
    }
    return results;
}

static bool same_map(const Map *a, const Map *b)
{
    if (!a || !b)
        return a == b;
    bool same = a->areas->len == b->areas->len && a->machines->len == b->machines->len;
    for (unsigned area = 0; same && area < a->areas->len; area++)
        for (unsigned machine = 0; machine < a->machines->len; machine++)
            same &= map_cell(&g_array_index(a->areas, MapArea, area), machine)->global ==
                    map_cell(&g_array_index(b->areas, MapArea, area), machine)->global;
    return same;
}

static void review_patch(const Step *step, const Results *base)
{
    remark_on_files(step);
    remark_on_suppressions(step);
    blame_patch(step);
    credit_fixes(step, !step->after->is_empty && step->after->failures->len <= base->failures->len);
    remark_on_failures(step);
    if (step->before->is_empty)
        return;
    *step->reviewer->new_unknowns += remark_on_stores(step);
    remark_on_limits(step, base);
    if (step->after->map && !same_map(step->before->map, step->after->map))
        step->result->map = map_copy(step->after->map);
}

static bool take_step(const Review *review, const Patch *patch, GError **error)
{
    PatchResult *result = patches_add(review->outcome->patches);
    result->origin = patch->origin;
    result->diff = patch->diff;
    g_autoptr(GPtrArray) parents = g_ptr_array_new();
    EACH (const char, state, patch->parents) {
        Results *parent = g_hash_table_lookup(review->by_state, state);
        if (!parent &&
            !(parent = check_state(review, state, intern_printf("before patch %u", result->number),
                                   error)))
            return false;
        g_ptr_array_add(parents, parent);
    }
    Results *after =
        check_state(review, patch->tree, intern_printf("after patch %u", result->number), error);
    if (!after)
        return false;
    g_autoptr(Diff) diff = diff_read(patch->diff);
    Step step = {.series = review->series,
                 .reviewer = review->reviewer,
                 .patch = patch,
                 .tree = series_tree(review->series, patch->tree),
                 .diff = diff,
                 .waiting = review->waiting,
                 .before = parents->pdata[0],
                 .after = after,
                 .result = result,
                 .outcome = review->outcome,
                 .added_reasons = review->added_reasons};
    note_analysed_pieces(&step, result->number == review->series->patches->len);
    if (parents->len > 1)
        blame_merge(&step, parents);
    else
        review_patch(&step, review->checked->pdata[0]);
    return true;
}

static void move_to_tip(GPtrArray *findings, const Results *last)
{
    g_autoptr(GHashTable) lasting = index_fingerprints(last->findings);
    for (unsigned i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        const Finding *now = g_hash_table_lookup(lasting, finding->fingerprint);
        if (!now || !where_compare(&now->where, &finding->where))
            continue;
        Finding *copy = findings->pdata[i] = finding_copy(now);
        copy->standing = finding->standing;
        finding_free(finding);
    }
}

/* The last state's results, with what the whole series gave in place of their own. */
static Results *conclude(const Review *review)
{
    const Series *series = review->series;
    Results *outcome = review->outcome, *base = review->checked->pdata[0];
    Results *last = g_ptr_array_steal_index(review->checked, review->checked->len - 1);
    if (review->reviewer->lines_at_tip)
        move_to_tip(outcome->findings, last);
    g_ptr_array_unref(last->findings);
    last->findings = g_ptr_array_ref(outcome->findings);
    g_ptr_array_unref(last->patches);
    last->patches = g_ptr_array_ref(outcome->patches);
    g_array_unref(last->failures);
    last->failures = g_array_ref(outcome->failures);
    g_array_prepend_vals(last->limits, series->notes->data, series->notes->len);
    g_clear_pointer(&last->map, map_free);
    last->map = g_steal_pointer(&base->map);
    last->tree = series->work->tree;
    if (series->base_commit)
        last->commit = series->base_commit;
    return last;
}

Results *review_series(Series *series, Build *build, const Reviewer *reviewer, GError **error)
{
    g_autoptr(Results) outcome = results_new();
    g_autoptr(GPtrArray) checked = g_ptr_array_new_with_free_func((GDestroyNotify)results_free);
    g_autoptr(GHashTable) by_state = g_hash_table_new(NULL, NULL),
                          failures_seen = g_hash_table_new(NULL, NULL),
                          added_reasons = g_hash_table_new(NULL, NULL),
                          waiting = g_hash_table_new(NULL, NULL);
    Review review = {series,        reviewer,      outcome, checked,     by_state,
                     failures_seen, added_reasons, waiting, &(Digest){0}};
    series->follows_makefiles = reviewer->follows_build;
    series_attach(series, build, reviewer->files);
    if (!check_state(&review, series->base, "before the series", error))
        return NULL;
    EACH (const Patch, patch, series->patches)
        if (!take_step(&review, patch, error))
            return NULL;
    return conclude(&review);
}
