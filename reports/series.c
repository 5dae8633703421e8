/* A series as text, patch by patch. */
#include "reports/series.h"

GPtrArray *findings_of_patch(const Results *results, const PatchResult *patch)
{
    GPtrArray *findings = g_ptr_array_new();
    EACH (Finding, finding, results->findings)
        if (finding->standing == STANDING_NEW &&
            g_ptr_array_find(patch->introduced, finding->fingerprint, NULL))
            g_ptr_array_add(findings, finding);
    return findings;
}

void write_patch_finding(const Results *results, const Finding *finding, const TextStyle *style,
                         GString *out)
{
    write_finding(finding, style, out);
    const PatchResult *mender = patch_mending(results->patches, finding->fingerprint);
    if (!mender)
        return;
    g_string_truncate(out, out->len - 1); /* the empty line */
    g_string_append_printf(
        out, "  later: patch %u mends this, but a bisection can stop between the two\n\n",
        mender->number);
}

static const Map *map_before(const Results *results, const PatchResult *patch)
{
    const Map *map = results->map;
    EACH (const PatchResult, earlier, results->patches)
        if (earlier->number < patch->number && earlier->map)
            map = earlier->map;
    return map;
}

static void write_map_changes(const Map *before, const Map *after, GString *out)
{
    for (unsigned i = 0; i < MIN(before->areas->len, after->areas->len); i++) {
        const MapArea *was = &g_array_index(before->areas, MapArea, i);
        const MapArea *area = &g_array_index(after->areas, MapArea, i);
        for (unsigned machine = 0; machine < MIN(was->cells->len, area->cells->len); machine++) {
            Globality from = map_cell(was, machine)->global, to = map_cell(area, machine)->global;
            if (from == to)
                continue;
            write_plain(intern_printf("  global in %s on %s: %s -> %s", area->name,
                                      g_array_index(after->machines, MapMachine, machine).name,
                                      GLOBALITY_NAMES[from], GLOBALITY_NAMES[to]),
                        out);
            g_string_append_c(out, '\n');
        }
    }
}

void write_patch_notes(const Results *results, const PatchResult *patch, const TextStyle *style,
                       GString *out)
{
    EACH (const Finding, finding, patch->fixed) {
        const PatchResult *cause = patch_introducing(results->patches, finding->fingerprint);
        const char *since = cause && cause->number < patch->number
                                ? intern_printf("patch %u", cause->number)
                                : "before the series";
        g_string_append(out, "  ");
        write_line(finding->where, SEVERITY_NOTE,
                   intern_printf("fixed, from %s: %s [%s]", since, finding->message, finding->rule),
                   style, out);
    }
    for (unsigned i = 0; i < patch->remarks->len; i++) {
        const Note *note = &g_array_index(patch->remarks, Note, i);
        g_string_append(out, "  ");
        write_line(note->where, SEVERITY_NOTE, note->text, style, out);
    }
    const Map *before = patch->map ? map_before(results, patch) : NULL;
    if (before)
        write_map_changes(before, patch->map, out);
}

static void write_heading(const Report *report, const PatchResult *patch, unsigned new,
                          GString *out)
{
    g_string_append_printf(out, "%spatch %u/%u: ", report->style.colour ? "\033[1m" : "",
                           patch->number, report->results->patches->len);
    write_plain(patch->origin.subject, out);
    g_string_append(out, report->style.colour ? "\033[0m" : "");
    if (new || patch->fixed->len)
        g_string_append_printf(out, " (%u new, %u fixed)", new, patch->fixed->len);
    g_string_append_c(out, '\n');
}

void report_series_text(const Report *report, GString *out)
{
    const Results *results = report->results;
    EACH (const PatchResult, patch, results->patches) {
        g_autoptr(GPtrArray) findings = findings_of_patch(results, patch);
        write_heading(report, patch, findings->len, out);
        write_patch_notes(results, patch, &report->style, out);
        if (findings->len)
            g_string_append_c(out, '\n');
        EACH (const Finding, finding, findings)
            write_patch_finding(results, finding, &report->style, out);
    }
}
