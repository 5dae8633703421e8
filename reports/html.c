#include "reports/report.h"

void report_html(G_GNUC_UNUSED const Report *report, G_GNUC_UNUSED GString *out)
{
    /* UNBUILT */
}
