/* pteflow kbuild */
#include "cli/cli.h"

static Status run_kbuild(G_GNUC_UNUSED const Options *options, GError **error)
{
    fail(error, "UNBUILT");
    return STATUS_BAD_INPUT;
}

const Subcommand KBUILD_COMMAND = {.name = "kbuild",
                                   .operands = "... FILE",
                                   .summary = "Check one file for make C=1.",
                                   .least = 1,
                                   .most = UINT_MAX,
                                   .takes = TAKES_REPORT_OPTIONS,
                                   .run = run_kbuild};
