#include "explain/finish.h"

#include "bind/mentions.h"
#include "explain/blame.h"
#include "explain/draft.h"
#include "load/macros.h"
#include "results/when.h"

static void list_macros(const Analysis *analysis, Finding *finding)
{
    EACH (const BoundFlag, bound, analysis->binding.flags) {
        if (!finding->flag || bound->flag->letter != finding->flag)
            continue;
        g_autoptr(Pattern) wanted = pattern_printf("^\\Q%s\\E$", bound->spelling);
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

void finish_drafts(const Analysis *analysis)
{
    find_common_causes(analysis);
    /* A cause is found once for each way to each store, and its condition is that of any of them.
     */
    g_autoptr(GHashTable) causes = g_hash_table_new(NULL, NULL);
    EACH (Draft, draft, analysis->drafts) {

        const char *key = cause_key(draft->finding);
        Draft *first = g_hash_table_lookup(causes, key);
        if (!first) {
            g_hash_table_insert(causes, (void *)key, draft);
            continue;
        }
        first->machines = machines_either(first->machines, draft->machines);
        first->switches = first->switches == draft->switches ? first->switches : "";
        first->is_early &= draft->is_early;
    }
    EACH (Draft, draft, analysis->drafts) {
        Finding *finding = g_steal_pointer(&draft->finding);
        const Draft *all = g_hash_table_lookup(causes, cause_key(finding));
        finding->when = join_text(machines_describe(&analysis->all_machines, all->machines),
                                  WHEN_AND, all->switches);
        finding->when =
            join_text(finding->when, WHEN_AND, all->is_early ? "early in the boot" : "");
        finding->when = *finding->when ? finding->when : g_intern_static_string(WHEN_ALWAYS);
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
