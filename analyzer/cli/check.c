/* pteflow check */
#include "cli/engines.h"

static gboolean wants_fix;
static const GString *fix_patch;

static const GOptionEntry ENTRIES[] = {
    {"fix", 0, 0, G_OPTION_ARG_NONE, &wants_fix,
     "Print a patch with the fixes that pass a second check; other formats than text include them",
     NULL},
    {0}};

static void report_patch(G_GNUC_UNUSED const Report *report, GString *out)
{
    g_string_append(out, fix_patch->str);
}

static Status deliver_fixes(Session *session, Results *results, GError **error)
{
    g_autoptr(GString) patch = g_string_new(NULL);
    if (!fix_findings(session, results, patch, error))
        return STATUS_INCOMPLETE;
    fix_patch = patch;
    Options options = *session->options;
    const Format as_patch = {"text", report_patch};
    if (g_str_equal(options.chosen_format->name, as_patch.name))
        options.chosen_format = &as_patch;
    return deliver(&options, session->model, results, error);
}

static Status run_check(const Options *options, GError **error)
{
    g_auto(Session) session = {0};
    if (!session_open(&session, options, options->operands[0], error))
        return STATUS_BAD_INPUT;
    session.check.map = g_str_equal(options->chosen_format->name, "html");
    g_autoptr(Results) results = session_check(&session, error);
    if (!results)
        return STATUS_INCOMPLETE;
    return wants_fix ? deliver_fixes(&session, results, error)
                     : deliver(options, session.model, results, error);
}

const Subcommand CHECK_COMMAND = {.name = "check",
                                  .operands = "TREE",
                                  .summary = "Check the page-table flags of a Linux tree.",
                                  .details = "With no build given, the tree's .config is used, or "
                                             "else defconfig. Neither the tree nor the\n"
                                             "build folder is written to. A store that is neither "
                                             "proved nor violated is counted as unknown;\n"
                                             "--list-unknown says why.\n\n"
                                             "Exit status: 0 nothing at or above --fail-on, 1 "
                                             "findings, 2 bad usage or input, 3 incomplete.",
                                  .least = 1,
                                  .most = 1,
                                  .takes = TAKES_REPORT_OPTIONS,
                                  .run = run_check,
                                  .entries = ENTRIES};
