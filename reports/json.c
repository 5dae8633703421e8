#include "reports/report.h"

#include "results/json.h"

void report_json(const Report *report, GString *out)
{
    json_t *root = results_to_json(report->results);
    g_autofree char *dump = json_dumps(root, JSON_INDENT(1));
    g_string_append_printf(out, "%s\n", dump);
    json_decref(root);
}
