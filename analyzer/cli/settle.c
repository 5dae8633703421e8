/* What the findings of all engines still need from the source. */
#include "cli/cli.h"

void settle_findings(G_GNUC_UNUSED const Session *session, Results *results)
{
    results_finish(results); /* UNBUILT */
}
