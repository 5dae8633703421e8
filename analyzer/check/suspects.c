/* Completes the findings with what only the whole check, or the text of macros, can tell. */
#include "check/analysis.h"

Suspect *suspect_new(const Check *check)
{
    Suspect *suspect = g_new0(Suspect, 1);
    Finding *finding = suspect->finding = finding_new();
    finding->rule = check->rule->id;
    finding->engine = "flow";
    finding->severity = check->severity;
    finding->message = check->message;
    finding->fix = check->fix;
    suspect->switches = "";
    return suspect;
}

void suspect_free(void *pointer)
{
    Suspect *suspect = pointer;
    g_clear_pointer(&suspect->finding, finding_free);
    g_free(suspect);
}

Where mention_where(const Analysis *analysis, const Mention *mention)
{
    return (Where){build_relative(analysis->build, mention->source->path),
                   mention->macro ? mention->macro : mention->function, mention->line, 1};
}

const Mention *find_macro(const Analysis *analysis, const char *name)
{
    const GArray *mentions = index_mentions(loader_index(analysis->loader), name);
    for (unsigned i = 0; i < mentions->len; i++) {
        const Mention *mention = &g_array_index(mentions, Mention, i);
        if (mention->role == WORD_DEFINE &&
            g_hash_table_contains(loader_inputs(analysis->loader), mention->source->path))
            return mention;
    }
    return NULL;
}

static void list_macros(const Analysis *analysis, Finding *finding)
{
    EACH (const Flag, flag, analysis->model->flags) {
        if (!finding->flag || flag->letter != finding->flag)
            continue;
        g_autofree char *name = g_regex_escape_string(flag->spelling, -1);
        g_autoptr(Pattern) wanted = pattern_printf("^%s$", name);
        g_autoptr(GPtrArray) chain =
            macro_chain(loader_index(analysis->loader), finding->spelling, wanted);
        EACH (const Mention, definition, chain)
            add_note(finding->macros, mention_where(analysis, definition), definition->macro);
    }
}

static const char *cause_key(const Finding *finding)
{
    return intern_printf("%s %s:%u:%u %s", finding->rule, finding->where.file,
                         finding->in_macro ? 0 : finding->where.line,
                         finding->in_macro ? 0 : finding->where.column, finding->message);
}

void close_suspects(const Analysis *analysis)
{
    find_common_causes(analysis);
    /* A cause is found once for each way to each store, and its condition is that of any of them.
     */
    g_autoptr(GHashTable) causes = g_hash_table_new(NULL, NULL);
    EACH (Suspect, suspect, analysis->suspects) {

        const char *key = cause_key(suspect->finding);
        Suspect *first = g_hash_table_lookup(causes, key);
        if (!first) {
            g_hash_table_insert(causes, (void *)key, suspect);
            continue;
        }
        first->machines = machines_either(first->machines, suspect->machines);
        first->switches = first->switches == suspect->switches ? first->switches : "";
        first->is_early &= suspect->is_early;
    }
    EACH (Suspect, suspect, analysis->suspects) {
        Finding *finding = g_steal_pointer(&suspect->finding);
        const Suspect *all = g_hash_table_lookup(causes, cause_key(finding));
        finding->when =
            join_text(machines_describe(&analysis->fleet, all->machines), ", ", all->switches);
        finding->when = join_text(finding->when, ", ", all->is_early ? "early in the boot" : "");
        finding->when = *finding->when ? finding->when : g_intern_static_string("always");
        results_add_finding(analysis->results, finding);
    }
    results_finish(analysis->results);
    EACH (Finding, finding, analysis->results->findings) {
        if (finding->spelling)
            list_macros(analysis, finding);
        /* Those that were joined may have been spelled differently. */
        finding->spelling = finding->in_macro ? NULL : finding->spelling;
        finding->fingerprint = NULL;
    }
    results_finish(analysis->results);
}
