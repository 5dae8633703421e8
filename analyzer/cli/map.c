/* pteflow map */
#include "cli/cli.h"

static Status run_map(const Options *given, GError **error)
{
    Options options = *given;
    if (!options.engines)
        options.engines = "flow"; /* The others add nothing to the map. */
    g_auto(Session) session = {0};
    if (!session_open(&session, &options, options.operands[0], error))
        return STATUS_BAD_INPUT;
    session.check.map = true;
    g_autoptr(Results) results = session_check(&session, error);
    if (!results)
        return STATUS_INCOMPLETE;
    if (!results->map) {
        fail(error, "there is no map: it needs the flow engine and a model that has areas");
        return STATUS_BAD_INPUT;
    }
    results->map->is_subject = true;
    return deliver_overview(&options, session.model, results, error);
}

const Subcommand MAP_COMMAND = {
    .name = "map",
    .operands = "TREE",
    .summary = "Say what can be global, by address area and machine.",
    .details = "The pages of an area are never, may be or are always global; the stores that "
               "decide it are listed.\n\n"
               "Exit status: 0 done, 1 findings (only with --fail-on), 2 bad usage or input, "
               "3 incomplete.",
    .least = 1,
    .most = 1,
    .takes = TAKES_REPORT_OPTIONS,
    .run = run_map};
