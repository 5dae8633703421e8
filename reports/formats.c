/* The values of --format. */
#include "reports/report.h"

static void report_for_terminal(const Report *report, GString *out)
{
    if (report->results->patches->len)
        report_series_text(report, out);
    else if (report->results->map)
        report_map_text(report, out);
    else
        report_text(report, out);
}

static const Format FORMATS[] = {{"text", report_for_terminal}, {"json", report_json},
                                 {"sarif", report_sarif},       {"html", report_html},
                                 {"gitlab", report_gitlab},     {"junit", report_junit},
                                 {"mail", report_mail}};

const Format *choose_format(const char *name, GError **error)
{
    const char *names[G_N_ELEMENTS(FORMATS) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        names[i] = FORMATS[i].name;
    unsigned index = 0;
    return choose_word(name, names, "--format", &index, error) ? &FORMATS[index] : NULL;
}
