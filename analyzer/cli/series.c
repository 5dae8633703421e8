/* pteflow series */
#include "cli/reviews.h"

#include "results/json.h"

#include <stdio.h>
#include <unistd.h>

static int revision;
static gboolean as_given, trust_suppressions, trust_build, fail_on_unknown, list_configurations;

static const GOptionEntry ENTRIES[] = {
    {"revision", 0, 0, G_OPTION_ARG_INT, &revision,
     "Take this version of a thread's series (default: the newest)", "N"},
    {"as-given", 0, 0, G_OPTION_ARG_NONE, &as_given,
     "Take every mail with a diff, in the order of the input", NULL},
    {"trust-suppressions", 0, 0, G_OPTION_ARG_NONE, &trust_suppressions,
     "Obey the suppression comments that the series adds", NULL},
    {"trust-build", 0, 0, G_OPTION_ARG_NONE, &trust_build,
     "Run the makefiles, Kconfig files and scripts as the series leaves them", NULL},
    {"fail-on-unknown", 0, 0, G_OPTION_ARG_NONE, &fail_on_unknown,
     "Exit 1 if a patch adds an unknown store, or turns one unknown", NULL},
    {"list-configurations", 0, 0, G_OPTION_ARG_NONE, &list_configurations,
     "Only say which configurations would be chosen", NULL},
    {0}};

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

static Status list_choices(const Reviews *reviews, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    TextStyle style = style_for(reviews->options, STDOUT_FILENO);
    write_notes(reviews->choices, SEVERITY_NOTE, "", &style, text);
    return write_output(reviews->options, text, error);
}

static Status deliver_reviews(Reviews *reviews, GError **error)
{
    g_autoptr(Results) results = reviews_conclude(reviews);
    account_for_pieces(reviews, results);
    Status status = deliver(reviews->options, reviews->model, results, error);
    if (status != STATUS_CLEAN || !fail_on_unknown || !reviews->new_unknowns)
        return status;
    (void)fputs("pteflow: the series brings in an unknown store, and --fail-on-unknown is given\n",
                stderr);
    return STATUS_FINDINGS;
}

static Status review_as_configured(Reviews *reviews, Session *session, GError **error)
{
    if (reviews->only_lists)
        return STATUS_CLEAN;
    if (!session_open_build(session, error))
        return STATUS_BAD_INPUT;
    return review_in(reviews, session, error) ? STATUS_CLEAN : STATUS_INCOMPLETE;
}

/* A .config in the tree comes first, and chosen ones add what it lacks. Without anything to choose
 * for, the cheapest will do. */
static Status review(Series *series, const Options *options, const char *tree, bool is_given,
                     GError **error)
{
    g_auto(Session) session = {0};
    g_auto(Reviews) reviews = {
        series, options, tree, trust_suppressions, trust_build, .only_lists = list_configurations};
    if (!session_begin(&session, options, tree, error) ||
        !reviews_begin(&reviews, session.model, error))
        return STATUS_BAD_INPUT;
    if (options->arch)
        g_ptr_array_set_size(reviews.topic.arches, 1);
    bool has_own = is_given || options->config || is_file(intern_printf("%s/.config", tree));
    Status trouble = has_own ? review_as_configured(&reviews, &session, error) : STATUS_CLEAN;
    if (trouble)
        return trouble;
    if (!is_given && !review_in_chosen(&reviews, error))
        return STATUS_BAD_INPUT;
    if (!reviews.runs->len && !reviews.choices->len && !has_own) {
        session.request.config = session.request.config_name = NULL;
        add_note(reviews.choices, (Where){0},
                 g_hash_table_size(reviews.troubles)
                     ? "chose defconfig, since no other configuration could be made"
                     : "chose defconfig, since no change that a configuration builds has to do "
                       "with page tables");
        if ((trouble = review_as_configured(&reviews, &session, error)))
            return trouble;
    }
    return reviews.only_lists ? list_choices(&reviews, error) : deliver_reviews(&reviews, error);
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
                        ? review(series, &guarded, tree,
                                 options->config || options->build_dir || options->database, error)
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
