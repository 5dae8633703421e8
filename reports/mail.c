#include "reports/report.h"

void report_mail(G_GNUC_UNUSED const Report *report, G_GNUC_UNUSED GString *out)
{
    /* UNBUILT */
}
