#include "reports/export.h"

#include "results/json.h"

void report_json(const Report *report, GString *out)
{
    write_json(results_to_json(report->results), JSON_INDENT(1), out);
}
