/* pteflow check */
#include "cli/cli.h"

#include <unistd.h>

static bool check_engines(const char *list, GError **error)
{
    g_auto(GStrv) engines = g_strsplit(list ? list : "flow", ",", -1);
    unsigned engine = 0;
    for (char **name = engines; *name; name++)
        if (!choose_word(*name, (const char *[]){"flow", NULL}, "--engines", &engine, error))
            return false;
    return *engines || fail(error, "--engines names no engine");
}

static Status run_check(const Options *options, GError **error)
{
    enum { FORMAT_TEXT, FORMAT_JSON };
    unsigned format = FORMAT_TEXT, threshold = SEVERITY_WARNING;
    g_auto(Session) session = {0};
    if ((options->format && !choose_word(options->format, (const char *[]){"text", "json", NULL},
                                         "--format", &format, error)) ||
        (options->fail_on &&
         !choose_word(options->fail_on, SEVERITY_NAMES, "--fail-on", &threshold, error)) ||
        !check_engines(options->engines, error) ||
        !session_open(&session, options, options->operands[0], error))
        return STATUS_BAD_INPUT;
    g_autoptr(Results) results =
        check_build(session.model, session.build, session.cache, &session.check, error);
    if (!results)
        return STATUS_INCOMPLETE;

    g_autoptr(GString) report = g_string_new(NULL);
    TextStyle style = style_for(options, STDOUT_FILENO);
    if (format == FORMAT_JSON)
        report_json(results, report);
    else
        report_text(results, &style, report);
    if (!write_output(options, report, error))
        return STATUS_INCOMPLETE;
    write_summary(options, results);
    if (results->failures->len)
        return STATUS_INCOMPLETE;
    EACH (const Finding, finding, results->findings)
        if (finding->severity >= threshold)
            return STATUS_FINDINGS;
    return STATUS_CLEAN;
}

const Subcommand CHECK_COMMAND = {
    "check",
    "TREE",
    "Check the page-table flags of a Linux tree.",
    "With no build given, the tree's .config is used, or else defconfig. Neither the tree nor the\n"
    "build folder is written to. A store that is neither proved nor violated is counted as "
    "unknown;\n"
    "--list-unknown says why.\n\n"
    "Exit status: 0 nothing at or above --fail-on, 1 findings, 2 bad usage or input, 3 incomplete.",
    1,
    1,
    TAKES_REPORT_OPTIONS,
    run_check};
