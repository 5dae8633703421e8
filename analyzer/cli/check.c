/* pteflow check */
#include "cli/engines.h"
#include "cli/narrow.h"
#include "cli/subject.h"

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

static Status run_check(const Options *given, GError **error)
{
    g_auto(Subject) subject = {0};
    g_auto(Session) session = {0};
    const Options *options = &subject.options;
    if (!find_subject(&subject, given, error) ||
        !session_open(&session, options, subject.tree, error))
        return STATUS_BAD_INPUT;
    g_autoptr(Selection) selection =
        subject.paths->len ? selection_new(session.build, subject.paths) : NULL;
    session.check.selection = selection;
    session.check.map = !selection && g_str_equal(options->chosen_format->name, "html");
    /* One that is not found again would be taken to have moved into the selection. */
    if (selection && options->baseline_run)
        narrow_searched_findings(selection, options->baseline_run);
    g_autoptr(Results) results = session_check(&session, error);
    if (!results)
        return STATUS_INCOMPLETE;
    /* What the baseline has in other files was not looked for, and so is not fixed. */
    if (selection && options->baseline_run)
        narrow_findings(selection, options->baseline_run);
    return wants_fix ? deliver_fixes(&session, results, error)
                     : deliver(options, session.model, results, error);
}

const Subcommand CHECK_COMMAND = {
    .name = "check",
    .operands = "TREE [PATH...]",
    .summary = "Check the page-table flags of a Linux tree or an external module.",
    .details =
        "With PATH, the report is on those files and folders only. A PATH outside the tree is an "
        "external\nmodule, and TREE may then be a kernel's headers. A module that is given in the "
        "place of TREE is\nchecked against the kernel of --build, or else the running one.\n\n"
        "With no build given, the tree's .config is used, or else a wide configuration that comes "
        "with\npteflow; --config defconfig gives the kernel's own. Neither the tree nor the build "
        "folder is\nwritten to. A store that is neither proved nor violated is counted as unknown; "
        "--list-unknown\nsays why.\n\n"
        "Exit status: 0 nothing at or above --fail-on, 1 findings, 2 bad usage or input, 3 "
        "incomplete.",
    .least = 1,
    .most = UINT_MAX,
    .takes = TAKES_REPORT_OPTIONS,
    .run = run_check,
    .entries = ENTRIES};
