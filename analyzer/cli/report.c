/* pteflow report */
#include "cli/cli.h"

#include "base/watch.h"
#include "results/baseline.h"
#include "results/identity.h"
#include "results/json.h"
#include "results/merge.h"

static Results *load_runs(const Options *options, GError **error)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)results_free);
    for (char **path = options->operands; *path; path++) {
        if (options->chosen_format->write != report_json && writes_onto(options, *path)) {
            fail(error, "the report would replace its input %s: write it to another file", *path);
            return NULL;
        }
        Results *run = results_load(*path, error);
        if (!run)
            return NULL;
        g_ptr_array_add(runs, run);
    }
    /* JSON holds all that its inputs did, so it may take the place of one. */
    watch_file(options->output);
    return runs->len == 1 ? g_ptr_array_steal_index(runs, 0)
                          : results_merge(runs, options->operands, error);
}

/* A stored run can come from anyone, so it gets no file from outside the tree. */
static char *read_in_tree(const void *tree, const char *file)
{
    g_autofree char *path = g_build_filename(tree, file, NULL), *real = realpath(path, NULL);
    char *bytes = NULL;
    watch_note_path(path);
    bool inside = real && g_str_has_prefix(real, intern_printf("%s/", (const char *)tree));
    return inside && is_file(real) && g_file_get_contents(real, &bytes, NULL, NULL) ? bytes : NULL;
}

static bool take_sources(Results *results, const char *folder, GError **error)
{
    g_autofree char *tree = realpath(folder, NULL);
    if (!tree || !is_directory(tree))
        return fail(error, "--tree %s is not a folder", folder);
    results->tree = g_intern_string(tree);
    results_read_sources(results, read_in_tree, tree);
    unsigned changed = drop_changed_sources(results->findings);
    if (changed)
        add_note(results->limits, (Where){0},
                 intern_printf("%s is not the tree that was checked: the source of %s is left out",
                               folder, counted(changed, "finding")));
    return true;
}

static bool apply_baseline(const Results *baseline, Results *results, GError **error)
{
    if (results->patches->len)
        return fail(error, "a stored series lacks the findings that were there before it: give "
                           "--baseline to pteflow series instead");
    for (unsigned i = results->findings->len; i-- > 0;)
        if (((const Finding *)results->findings->pdata[i])->standing == STANDING_FIXED)
            g_ptr_array_remove_index_fast(results->findings, i);
    results_finish(results);
    baseline_mark_old(baseline, results);
    return true;
}

static Status run_report(const Options *options, GError **error)
{
    g_autoptr(Model) model = NULL;
    g_autoptr(Results) results = NULL;
    if (!check_writable(options, error) || !(results = load_runs(options, error)) ||
        !(model = load_model(options, error)) ||
        (options->baseline_run && !apply_baseline(options->baseline_run, results, error)) ||
        (options->tree && !take_sources(results, options->tree, error)))
        return STATUS_BAD_INPUT;
    return deliver(options, model, results, error);
}

const Subcommand REPORT_COMMAND = {
    .name = "report",
    .operands = "FINDINGS.json...",
    .summary = "Merge runs, or write them in another format.",
    .details = "The files are those that --format json writes. Of several, each finding is listed "
               "once, with the\nconfigurations in which it holds.\n\n"
               "Exit status: 0 nothing new at or above --fail-on, 1 findings, 2 bad usage or "
               "input, 3 a run was incomplete.",
    .least = 1,
    .most = UINT_MAX,
    .takes = TAKES_REPORT_OPTIONS | ANALYSES_NOTHING,
    .run = run_report};
