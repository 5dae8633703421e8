/* pteflow series */
#include "cli/cli.h"

static Status run_series(G_GNUC_UNUSED const Options *options, GError **error)
{
    fail(error, "UNBUILT");
    return STATUS_BAD_INPUT;
}

const Subcommand SERIES_COMMAND = {.name = "series",
                                   .operands = "TREE SERIES",
                                   .summary = "Say which patch of a series breaks which flag.",
                                   .least = 2,
                                   .most = 2,
                                   .takes = TAKES_REPORT_OPTIONS,
                                   .run = run_series};
