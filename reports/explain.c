/* The output of `pteflow explain`. */
#include "reports/report.h"

static void write_block(const char *title, const char *text, GString *out)
{
    if (!text)
        return;
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_string_append_printf(out, "\n%s:\n", title);
    for (char **line = lines; *line; line++)
        g_string_append_printf(out, "%s%s\n", **line ? "    " : "", *line);
}

void report_rule(const Rule *rule, GString *out)
{
    g_string_append_printf(out, "%s (%s): %s\n", rule->id, rule->severity_name, rule->summary);
    if (rule->description)
        g_string_append_printf(out, "\n%s\n", rule->description);
    write_block("Wrong", rule->wrong, out);
    write_block("Right", rule->right, out);
    write_block("Remedy", rule->fix, out);
}

static void write_verdicts(const StoreResult *store, const TextStyle *style, GString *out)
{
    write_place(store->where, style, out);
    g_string_append_printf(out, "store in %s(): %s\n", store->where.function,
                           VERDICT_NAMES[store->verdict]);
    for (unsigned i = 0; i < store->rules->len; i++) {
        const RuleVerdict *rule = &g_array_index(store->rules, RuleVerdict, i);
        g_string_append_printf(out, "  %-24s %s", rule->rule, VERDICT_NAMES[rule->verdict]);
        write_plain(rule->reason ? intern_printf(": it depends on %s", rule->reason) : "", out);
        g_string_append_c(out, '\n');
    }
}

static bool tells_the_same(const Explanation *a, const Explanation *b)
{
    for (unsigned i = 0; i < a->flags->len; i++)
        if (g_strcmp0(g_array_index(a->flags, FlagStory, i).value,
                      g_array_index(b->flags, FlagStory, i).value) != 0)
            return false;
    return a->area == b->area && !where_compare(&a->where, &b->where);
}

static void write_story(const FlagStory *story, const TextStyle *style, GString *out)
{
    g_string_append_printf(out, "  %-16s %s\n", story->flag, story->value);
    for (unsigned i = 0; story->is_eventful && i < story->trace->len; i++) {
        const Note *note = &g_array_index(story->trace, Note, i);
        g_string_append(out, "      ");
        write_place(note->where, style, out);
        write_plain(note->text, out);
        g_string_append_c(out, '\n');
    }
}

void report_explanations(const Results *results, Where line, const TextStyle *style, GString *out)
{
    EACH (const StoreResult, store, results->stores)
        if (store->where.file == line.file && store->where.line == line.line)
            write_verdicts(store, style, out);
    g_autoptr(GHashTable) told = g_hash_table_new(NULL, NULL);
    EACH (const Explanation, explanation, results->explanations) {
        if (g_hash_table_contains(told, explanation))
            continue;
        g_autoptr(GPtrArray) roots = g_ptr_array_new_null_terminated(0, NULL, true);
        EACH (const Explanation, other, results->explanations)
            if (tells_the_same(explanation, other) && g_hash_table_add(told, (void *)other))
                add_unique(roots, other->root);
        g_autofree char *names = g_strjoinv("(), ", (char **)roots->pdata);
        g_string_append_c(out, '\n');
        write_place(explanation->where, style, out);
        g_string_append_printf(out, "reached from %s()%s%s:\n", names,
                               explanation->area ? ", area " : "",
                               explanation->area ? explanation->area : "");
        for (unsigned i = 0; i < explanation->flags->len; i++)
            write_story(&g_array_index(explanation->flags, FlagStory, i), style, out);
    }
}
