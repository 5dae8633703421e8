/* pteflow check */
#include "cli/cli.h"

static Status run_check(const Options *options, GError **error)
{
    g_auto(Session) session = {0};
    if (!session_open(&session, options, options->operands[0], error))
        return STATUS_BAD_INPUT;
    g_autoptr(Results) results = session_check(&session, error);
    return results ? deliver(options, session.model, results, error) : STATUS_INCOMPLETE;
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
                                  .run = run_check};
