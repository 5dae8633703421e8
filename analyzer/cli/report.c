/* pteflow report */
#include "cli/cli.h"

static Status run_report(G_GNUC_UNUSED const Options *options, GError **error)
{
    fail(error, "UNBUILT");
    return STATUS_BAD_INPUT;
}

const Subcommand REPORT_COMMAND = {.name = "report",
                                   .operands = "FINDINGS.json...",
                                   .summary = "Merge runs, or write them in another format.",
                                   .least = 1,
                                   .most = UINT_MAX,
                                   .takes = TAKES_REPORT_OPTIONS,
                                   .run = run_report};
