/* GitLab's code quality report. GitLab compares two branches itself, so old findings stay in. */
#include "reports/export.h"

#include "results/identity.h"
#include "results/json.h"

#include <inttypes.h>

static const char *const SEVERITIES[] = {
    [SEVERITY_NOTE] = "info", [SEVERITY_WARNING] = "major", [SEVERITY_ERROR] = "critical"};

static json_t *issue(const char *check, Severity severity, const char *description,
                     const char *fingerprint, Where where)
{
    where = place_for_host(where);
    return json_pack("{s:o, s:o, s:o, s:s, s:{s:o, s:{s:I}}}", "description",
                     text_to_json(description), "check_name", text_to_json(check), "fingerprint",
                     text_to_json(fingerprint), "severity", SEVERITIES[severity], "location",
                     "path", text_to_json(where.file), "lines", "begin", (json_int_t)where.line);
}

/* The format has no other place for them, and without them a broken run would read as clean. */
static void add_failures(const GArray *failures, json_t *issues)
{
    for (unsigned i = 0; i < failures->len; i++) {
        const Note *note = &g_array_index(failures, Note, i);
        Digest digest = digest_optional(digest_text(0, note->text), note->where.file);
        json_array_append_new(issues, issue("incomplete", SEVERITY_ERROR, note->text,
                                            intern_printf("%016" PRIx64, digest), note->where));
    }
}

void report_gitlab(const Report *report, GString *out)
{
    g_autoptr(GArray) entries = rank_findings(report->results);
    json_t *issues = json_array();
    add_failures(report->results->failures, issues);
    for (unsigned i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        const Finding *finding = entry->finding;
        g_autofree char *headline = entry_headline(entry);
        if (finding->standing != STANDING_SUPPRESSED)
            json_array_append_new(issues, issue(finding->rule, finding->severity, headline,
                                                finding->fingerprint, finding->where));
    }
    write_json(issues, JSON_INDENT(1), out);
}
