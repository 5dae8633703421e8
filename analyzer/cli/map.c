/* pteflow map */
#include "cli/cli.h"

static Status run_map(G_GNUC_UNUSED const Options *options, GError **error)
{
    fail(error, "UNBUILT");
    return STATUS_BAD_INPUT;
}

const Subcommand MAP_COMMAND = {.name = "map",
                                .operands = "TREE",
                                .summary = "Say what can be global, by address area and machine.",
                                .least = 1,
                                .most = 1,
                                .takes = TAKES_REPORT_OPTIONS,
                                .run = run_map};
