/* The last lines of a run: what was not analysed, what was found, and what was covered. */
#include "reports/report.h"

static const char *count_severities(const Results *results)
{
    return intern_printf("%s, %s, %s",
                         counted(results_count_findings(results, SEVERITY_ERROR), "error"),
                         counted(results_count_findings(results, SEVERITY_WARNING), "warning"),
                         counted(results_count_findings(results, SEVERITY_NOTE), "note"));
}

static void write_series_counts(const Results *results, GString *out)
{
    g_autoptr(GHashTable) introduced = g_hash_table_new(NULL, NULL);
    unsigned mended = 0, fixed = 0;
    EACH (const PatchResult, patch, results->patches) {
        EACH (const Finding, finding, patch->fixed)
            ++*(g_hash_table_remove(introduced, finding->fingerprint) ? &mended : &fixed);
        EACH (const char, fingerprint, patch->introduced)
            g_hash_table_add(introduced, (void *)fingerprint);
    }
    unsigned count = results->patches->len;
    g_string_append_printf(out, "pteflow: %u %s in %s", count,
                           count == 1 ? "patch brings" : "patches bring",
                           count_severities(results));
    if (mended)
        g_string_append_printf(out, "; %u mended by a later patch", mended);
    if (fixed)
        g_string_append_printf(out, "; %s fixed", counted(fixed, "earlier finding"));
    g_string_append_c(out, '\n');
}

static void write_counts(const Results *results, GString *out)
{
    unsigned new = results_count_standing(results, STANDING_NEW);
    if (results->patches->len)
        write_series_counts(results, out);
    else
        g_string_append_printf(out, "pteflow: %s%s\n", count_severities(results),
                               results->map && new ? "; pteflow check lists them" : "");
    if (new < results->findings->len)
        g_string_append_printf(out, "pteflow: %u new, %u old, %u fixed, %u suppressed\n", new,
                               results_count_standing(results, STANDING_OLD),
                               results_count_standing(results, STANDING_FIXED),
                               results_count_standing(results, STANDING_SUPPRESSED));
}

static void write_coverage(const Results *results, const TextStyle *style, GString *out)
{
    unsigned unknown = results_count_stores(results, VERDICT_UNKNOWN);
    g_string_append_printf(out, "pteflow: %s in %u of %s: %u proved, %u violated, %u unknown\n",
                           counted(results->stores->len, "store"), results->files->len,
                           counted(results->files_in_build, "file"),
                           results_count_stores(results, VERDICT_PROVED),
                           results_count_stores(results, VERDICT_VIOLATED), unknown);
    if ((unknown || results->unsupported->len) && !style->list_unknown)
        g_string_append_printf(out,
                               "pteflow: --list-unknown gives the reason for each unknown store, "
                               "and lists %s taken as unknown\n",
                               counted(results->unsupported->len, "construct"));
}

void report_summary(const Results *results, const TextStyle *style, GString *out)
{
    write_notes(results->limits, SEVERITY_NOTE, "", style, out);
    for (unsigned i = 0; i < results->accepted_failures->len; i++) {
        const Note *failure = &g_array_index(results->accepted_failures, Note, i);
        write_line(failure->where, SEVERITY_NOTE,
                   intern_printf("as in the baseline, %s", failure->text), style, out);
    }
    write_notes(results->choices, SEVERITY_NOTE, "", style, out);
    write_notes(results->failures, SEVERITY_ERROR, "", style, out);
    write_counts(results, out);
    if (results_ran(results, "flow"))
        write_coverage(results, style, out);
    if (results->changed_lines)
        g_string_append_printf(out, "pteflow: analysed %u of the %s about page tables\n",
                               results->analysed_lines,
                               counted(results->changed_lines, "changed line"));
    if (results->configurations->len)
        write_labelled("pteflow: configurations: ", listed(results->configurations), out);
    write_labelled("pteflow: engines: ", results->engines->len ? listed(results->engines) : "none",
                   out);
    if (results->failures->len)
        g_string_append(out, "pteflow: the check is incomplete: see the errors above\n");
}
