#include "cli/reviews.h"

#include "config/conditions.h"
#include "results/merge.h"

Pattern *any_pattern(const GPtrArray *patterns, const char *before, const char *after,
                     GError **error)
{
    const char *any = "(*FAIL)";
    EACH (const char, pattern, patterns)
        any = join_text(any, "|", pattern);
    return pattern_new(intern_printf("%s(?:%s)%s", before, any, after), error);
}

static bool read_topic(Reviews *reviews, const Model *model, GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_copy(model->related_words, NULL, NULL);
    g_ptr_array_extend(words, model->vocabulary, NULL, NULL);
    Topic *topic = &reviews->topic;
    BuildPolicy *policy = &reviews->policy;
    topic->arches = g_ptr_array_copy(model->arches, NULL, NULL);
    policy->is_trusted = reviews->trusts_build;
    return (topic->parsed = any_pattern(model->vocabulary, "\\b", "\\b", error)) &&
           (topic->related = any_pattern(words, "\\b", "\\b", error)) &&
           (topic->stores = any_pattern(model->store_lines, "", "", error)) &&
           (topic->paths = any_pattern(model->related_paths, "\\A", "\\z", error)) &&
           (policy->header_sources = any_pattern(model->header_sources, "\\A", "\\z", error)) &&
           (policy->header_tables = any_pattern(model->header_tables, "\\A", "\\z", error));
}

bool reviews_begin(Reviews *reviews, const Model *model, GError **error)
{
    reviews->runs = g_ptr_array_new_with_free_func((GDestroyNotify)results_free);
    reviews->choices = g_array_new(false, false, sizeof(Note));
    reviews->tried = g_hash_table_new(NULL, NULL);
    reviews->troubles = g_hash_table_new(NULL, NULL);
    reviews->touched = series_paths(reviews->series);
    if (!read_topic(reviews, model, error) ||
        !series_read_trees(reviews->series, reviews->tree, error))
        return false;
    reviews->pieces = find_pieces(reviews->series, &reviews->topic, &reviews->policy);
    /* A build of its own is costly, and does nothing for a series about something else. */
    reviews->follows_build = reviews->trusts_build;
    EACH (const Piece, piece, reviews->pieces)
        reviews->follows_build |= piece->concerns_entries;
    reviews->follows_build &= !reviews->options->database;
    return true;
}

void reviews_clear(Reviews *reviews)
{
    Pattern *const patterns[] = {reviews->topic.parsed,          reviews->topic.related,
                                 reviews->topic.stores,          reviews->topic.paths,
                                 reviews->policy.header_sources, reviews->policy.header_tables};
    for (size_t i = 0; i < G_N_ELEMENTS(patterns); i++)
        if (patterns[i])
            pattern_free(patterns[i]);
    g_clear_pointer(&reviews->topic.arches, g_ptr_array_unref);
    g_clear_pointer(&reviews->pieces, g_ptr_array_unref);
    g_clear_pointer(&reviews->touched, g_ptr_array_unref);
    g_clear_pointer(&reviews->runs, g_ptr_array_unref);
    g_clear_pointer(&reviews->choices, g_array_unref);
    g_clear_pointer(&reviews->tried, g_hash_table_unref);
    g_clear_pointer(&reviews->troubles, g_hash_table_unref);
    g_clear_pointer(&reviews->model, model_free);
}

const char *piece_condition(const Reviews *reviews, const Piece *piece, const GPtrArray *variables)
{
    Tree *last = series_last_tree(reviews->series);
    bool is_gone = g_hash_table_contains(last->replaced, piece->where.file) &&
                   !g_hash_table_lookup(last->replaced, piece->where.file);
    Tree *tree = is_gone ? series_tree(reviews->series, piece->patch->tree) : last;
    return both_conditions(file_condition(tree, piece->where.file, variables),
                           both_conditions(piece->arms, piece->branch));
}

static Results *check_session(void *session, GError **error)
{
    return session_check(session, error);
}

static Build *reopen_build(void *context, GHashTable *replaced, GError **error)
{
    Session *session = context;
    session->request.replaced = replaced;
    bool is_open = session_open_build(session, error);
    session->request.replaced = NULL;
    return is_open ? session->build : NULL;
}

static bool has_findings(const GPtrArray *runs)
{
    EACH (const Results, run, runs)
        if (run->findings->len)
            return true;
    return false;
}

bool review_in(Reviews *reviews, Session *session, GError **error)
{
    session->only_files = reviews->touched;
    session->check.map = !reviews->runs->len;
    session->request.distrusts_replaced = !reviews->trusts_build;
    reviews->policy.arch = session->model->kbuild_arch;
    /* A merge request shows a finding beside its own last state. */
    bool annotates =
        g_strv_contains(WORDS("sarif", "gitlab"), reviews->options->chosen_format->name);
    Reviewer reviewer = {.check = check_session,
                         .open_build = reopen_build,
                         .context = session,
                         .files = cache_files(session->cache),
                         .vocabulary = session->model->vocabulary_pattern,
                         .policy = &reviews->policy,
                         .follows_build = reviews->follows_build,
                         .sees_code = has_bit(session->engines, ENGINE_FLOW),
                         .pieces = reviews->pieces,
                         .new_unknowns = &reviews->new_unknowns,
                         .trust_suppressions = reviews->trusts_suppressions,
                         .lines_at_tip = annotates};
    Results *results = review_series(reviews->series, session->build, &reviewer, error);
    if (!results)
        return false;
    /* The report explains flags by one architecture's model. */
    if (!reviews->model || (results->findings->len && !has_findings(reviews->runs))) {
        g_clear_pointer(&reviews->model, model_free);
        reviews->model = g_steal_pointer(&session->model);
    }
    g_ptr_array_add(reviews->runs, results);
    return true;
}

/* The maps are those of the first run. */
static Results *merge_runs(const GPtrArray *runs)
{
    Results *first = runs->pdata[0];
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    EACH (const Results, run, runs)
        g_ptr_array_add(names, (void *)run->configuration);
    Map *map = g_steal_pointer(&first->map);
    Results *merged = results_merge(runs, (char *const *)names->pdata, NULL);
    g_assert(merged);
    merged->map = map;
    merged->tree = first->tree;
    EACH (PatchResult, patch, first->patches)
        ((PatchResult *)merged->patches->pdata[patch->number - 1])->map =
            g_steal_pointer(&patch->map);
    return merged;
}

Results *reviews_conclude(Reviews *reviews)
{
    Results *results = reviews->runs->len == 1 ? g_ptr_array_steal_index(reviews->runs, 0)
                                               : merge_runs(reviews->runs);
    /* Hosts compare the reports that have the same name. */
    if (reviews->has_chosen) {
        if (!results->configurations->len)
            g_ptr_array_add(results->configurations, (void *)results->configuration);
        results->configuration = "chosen";
    }
    g_array_append_vals(results->choices, reviews->choices->data, reviews->choices->len);
    return results;
}
