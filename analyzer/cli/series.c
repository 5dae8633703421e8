/* pteflow series */
#include "cli/cli.h"

#include "results/json.h"
#include "series/review.h"

static int revision;
static gboolean as_given, trust_suppressions;

static const GOptionEntry ENTRIES[] = {
    {"revision", 0, 0, G_OPTION_ARG_INT, &revision,
     "Take this version of a thread's series (default: the highest)", "N"},
    {"as-given", 0, 0, G_OPTION_ARG_NONE, &as_given,
     "Take every mail with a diff, in the order of the input", NULL},
    {"trust-suppressions", 0, 0, G_OPTION_ARG_NONE, &trust_suppressions,
     "Obey the suppression comments that the series adds", NULL},
    {0}};

static Results *check_session(void *session, GError **error)
{
    return session_check(session, error);
}

/* Points the options at the base wherever the checkout differs from it. */
static bool guard_options(Series *series, Options *copy, const char **tree, GError **error)
{
    BuildRequest build = {.tree = *tree,
                          .build_dir = copy->build_dir,
                          .config = copy->config,
                          .database = copy->database};
    const char *baseline = copy->baseline;
    if (!series_guard_cache(series, error) || !series_guard_build(series, &build, error) ||
        !series_guard_path(series, &baseline, error))
        return false;
    *tree = build.tree;
    copy->build_dir = (char *)build.build_dir;
    copy->config = (char *)build.config;
    copy->database = (char *)build.database;
    for (char **folder = copy->rule_dirs; folder && *folder; folder++)
        if (!series_guard_path(series, (const char **)folder, error))
            return false;
    return baseline == copy->baseline || (copy->baseline_run = results_load(baseline, error));
}

static Status review(Series *series, const Options *options, const char *tree, GError **error)
{
    g_auto(Session) session = {0};
    if (!session_open(&session, options, tree, error) ||
        !series_attach(series, session.build, cache_files(session.cache), error))
        return STATUS_BAD_INPUT;
    g_autoptr(GPtrArray) touched = series_paths(series);
    session.only_files = touched;
    session.check.map = true;
    /* A merge request shows a finding beside its own last state. */
    bool annotates = g_strv_contains(WORDS("sarif", "gitlab"), options->chosen_format->name);
    Reviewer reviewer = {check_session, &session, session.model->vocabulary_pattern,
                         trust_suppressions, annotates};
    g_autoptr(Results) results = review_series(series, &reviewer, error);
    return results ? deliver(options, session.model, results, error) : STATUS_INCOMPLETE;
}

/* Its errors quote the sender's subjects and paths. */
static Series *open_series(const SeriesRequest *request, GError **error)
{
    g_autoptr(GError) problem = NULL;
    Series *series = series_open(request, &problem);
    if (series)
        return series;
    g_autoptr(GString) message = g_string_new(NULL);
    write_plain(problem->message, message);
    fail(error, "%s", message->str);
    return NULL;
}

static Status run_series(const Options *options, GError **error)
{
    if (revision < 0 || (revision && as_given)) {
        fail(error, "--revision takes a number from 1, and does not go with --as-given");
        return STATUS_BAD_INPUT;
    }
    SeriesRequest request = {options->operands[0], options->operands[1], options->cache_dir,
                             (unsigned)revision, as_given};
    g_autoptr(Series) series = open_series(&request, error);
    if (!series)
        return STATUS_BAD_INPUT;
    size_t folders = options->rule_dirs ? g_strv_length(options->rule_dirs) + 1 : 0;
    g_autofree char **rule_dirs = g_memdup2(options->rule_dirs, folders * sizeof(char *));
    Options guarded = *options;
    guarded.rule_dirs = rule_dirs;
    const char *tree = request.tree;
    Status status = guard_options(series, &guarded, &tree, error)
                        ? review(series, &guarded, tree, error)
                        : STATUS_BAD_INPUT;
    if (guarded.baseline_run != options->baseline_run)
        g_clear_pointer(&guarded.baseline_run, results_free);
    return status;
}

const Subcommand SERIES_COMMAND = {
    .name = "series",
    .operands = "TREE SERIES",
    .summary = "Say which patch of a series breaks which flag.",
    .details = "SERIES is a range A..B, an mbox (also gzipped, also a whole thread), a folder of "
               "patches, a quilt\nseries, a diff, or - for standard input. Nothing that it changes "
               "is run, and neither the tree\nnor its repository is written to.\n\n"
               "Exit status: 0 it brings in nothing at or above --fail-on, 1 it does, 2 bad usage "
               "or a series that\nis incomplete or does not apply, 3 a state could not be checked "
               "in full.",
    .least = 2,
    .most = 2,
    .takes = TAKES_REPORT_OPTIONS,
    .entries = ENTRIES,
    .run = run_series};
