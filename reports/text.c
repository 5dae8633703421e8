/* Findings as a compiler would print them. */
#include "reports/report.h"

#include "results/suppress.h"

static const char BOLD[] = "1";
static const char *const SEVERITY_COLOURS[] = {
    [SEVERITY_NOTE] = "1;36", [SEVERITY_WARNING] = "1;35", [SEVERITY_ERROR] = "1;31"};

void write_plain(const char *text, GString *out)
{
    for (; *text; text++)
        if (g_ascii_iscntrl(*text))
            g_string_append_printf(out, "\\x%02x", (unsigned char)*text);
        else
            g_string_append_c(out, *text);
}

static void write_coloured(const char *text, const char *colour, const TextStyle *style,
                           GString *out)
{
    if (style->colour)
        g_string_append_printf(out, "\033[%sm", colour);
    write_plain(text, out);
    if (style->colour)
        g_string_append(out, "\033[0m");
}

void write_place(Where where, const TextStyle *style, GString *out)
{
    const char *file = where.file && *where.file ? where.file : "pteflow";
    g_autofree char *place = where.line
                                 ? g_strdup_printf("%s:%u:%u:", file, where.line, where.column)
                                 : g_strdup_printf("%s:", file);
    write_coloured(place, BOLD, style, out);
    g_string_append_c(out, ' ');
}

void write_line(Where where, Severity severity, const char *text, const TextStyle *style,
                GString *out)
{
    write_place(where, style, out);
    write_coloured(intern_printf("%s:", SEVERITY_NAMES[severity]), SEVERITY_COLOURS[severity],
                   style, out);
    g_string_append_c(out, ' ');
    write_plain(text, out);
    g_string_append_c(out, '\n');
}

void write_notes(const GArray *notes, Severity severity, const char *indent, const TextStyle *style,
                 GString *out)
{
    for (unsigned i = 0; i < notes->len; i++) {
        g_string_append(out, indent);
        write_line(g_array_index(notes, Note, i).where, severity,
                   g_array_index(notes, Note, i).text, style, out);
    }
}

void write_labelled(const char *label, const char *text, GString *out)
{
    if (!text)
        return;
    g_string_append(out, label);
    write_plain(text, out);
    g_string_append_c(out, '\n');
}

static void write_suppression(const Finding *finding, GString *out)
{
    if (finding->standing == STANDING_SUPPRESSED)
        write_labelled("  suppressed: ", finding->suppression, out);
    else if (!g_str_equal(finding->rule, STALE_SUPPRESSION))
        write_labelled("  suppressed only by the series itself: ", finding->suppression, out);
}

void write_finding(const Finding *finding, const TextStyle *style, GString *out)
{
    write_line(finding->where, finding->severity,
               intern_printf("%s [%s]", finding->message, finding->rule), style, out);
    write_labelled("  when: ", finding->when, out);
    if (finding->configurations->len)
        write_labelled("  in: ", listed(finding->configurations), out);
    write_suppression(finding, out);
    write_labelled("  area: ", finding->area, out);
    if (finding->before && finding->after)
        write_labelled("  before  ",
                       intern_printf("%s      after  %s", finding->before, finding->after), out);
    else
        write_labelled("  new entry  ", finding->after, out);
    write_notes(finding->trace, SEVERITY_NOTE, "  ", style, out);
    const Note *last =
        finding->trace->len ? &g_array_index(finding->trace, Note, finding->trace->len - 1) : NULL;
    for (unsigned i = 0; last && i < finding->places->len; i++) {
        Where place = g_array_index(finding->places, Where, i);
        if (!where_compare(&place, &last->where))
            continue;
        g_string_append(out, "  ");
        write_line(place, SEVERITY_NOTE,
                   intern_printf("the same cause shows here, in %s()", place.function), style, out);
    }
    write_labelled("  fix: ", finding->fix, out);
    g_string_append_c(out, '\n');
}

/* Rules that are unknown for the same reason share a line. */
static void write_unknown(const StoreResult *store, const TextStyle *style, GString *out)
{
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    for (unsigned i = 0; i < store->rules->len; i++)
        if (g_array_index(store->rules, RuleVerdict, i).verdict == VERDICT_UNKNOWN)
            add_unique(reasons, g_array_index(store->rules, RuleVerdict, i).reason);
    EACH (const char, reason, reasons) {
        g_autoptr(GPtrArray) rules = g_ptr_array_new();
        for (unsigned i = 0; i < store->rules->len; i++)
            if (g_array_index(store->rules, RuleVerdict, i).reason == reason)
                add_unique(rules, g_array_index(store->rules, RuleVerdict, i).rule);
        write_line(store->where, SEVERITY_NOTE,
                   intern_printf("unknown store in %s(): it depends on %s [%s]",
                                 store->where.function, reason, listed(rules)),
                   style, out);
    }
}

void report_text(const Report *report, GString *out)
{
    const Results *results = report->results;
    const TextStyle *style = &report->style;
    EACH (const Finding, finding, results->findings)
        if (finding->standing == STANDING_NEW)
            write_finding(finding, style, out);
    if (!style->list_unknown)
        return;
    EACH (const StoreResult, store, results->stores)
        write_unknown(store, style, out);
    for (unsigned i = 0; i < results->unsupported->len; i++) {
        const Note *note = &g_array_index(results->unsupported, Note, i);
        write_line(note->where, SEVERITY_NOTE, intern_printf("taken as unknown: %s", note->text),
                   style, out);
    }
    for (unsigned i = 0; i < results->budgets->len; i++)
        g_string_append_printf(out, "budget reached: %s\n",
                               g_array_index(results->budgets, Note, i).text);
}

const char *counted(unsigned count, const char *noun)
{
    return intern_printf("%u %s%s", count, noun, count == 1 ? "" : "s");
}

const char *listed(const GPtrArray *names)
{
    g_autoptr(GString) list = g_string_new(NULL);
    EACH (const char, name, names)
        g_string_append_printf(list, "%s%s", list->len ? ", " : "", name);
    return g_intern_string(list->str);
}
