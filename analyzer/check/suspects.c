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

/* A macro that promises filtered flags and does not filter is one mistake, wherever it is used. */
static void blame_macro(const Analysis *analysis, Finding *finding)
{
    g_autoptr(GPtrArray) chain = macro_chain(loader_index(analysis->loader), finding->spelling,
                                             analysis->model->filtered_pattern);
    if (!chain->len)
        return;
    finding->where = mention_where(analysis, chain->pdata[chain->len - 1]);
    finding->in_macro = true;
    Note note = {.where = finding->where,
                 .text = intern_printf("%s is defined here, and should be filtered",
                                       finding->where.function)};
    g_array_prepend_val(finding->trace, note);
}

static void list_macros(const Analysis *analysis, Finding *finding)
{
    EACH (const Flag, flag, analysis->model->flags) {
        if (!finding->flag || flag->letter != finding->flag)
            continue;
        g_autofree char *name = g_regex_escape_string(flag->macro, -1);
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

/* The same slip, repeated in one function, is one finding at the first of them. */
static void join_within_functions(const Analysis *analysis)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (int settled = 0; settled < 2; settled++) {
        EACH (const Suspect, suspect, analysis->suspects) {
            Finding *finding = suspect->finding;
            if (!suspect->is_one_for_function)
                continue;
            const char *key = intern_printf("%s %s %s", finding->where.file,
                                            finding->where.function, finding->message);
            const Where *first = g_hash_table_lookup(firsts, key);
            if (settled) {
                g_array_append_val(finding->places, finding->where);
                finding->where = *first;
            } else if (!first || where_compare(&finding->where, first) < 0) {
                g_hash_table_insert(firsts, (void *)key, g_memdup2(&finding->where, sizeof(Where)));
            }
        }
    }
}

static const char *helper_key(const Suspect *suspect)
{
    return intern_printf("%s:%u %s", suspect->helper.file, suspect->helper.line,
                         suspect->finding->message);
}

/* A few callers can misuse a helper. If many go wrong in the same way, it is the helper that is
 * wrong. */
static void blame_helpers(const Analysis *analysis)
{
    enum { MANY_CALLERS = 4 };
    g_autoptr(GHashTable) callers =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    EACH (const Suspect, suspect, analysis->suspects) {
        if (!suspect->helper.file)
            continue;
        if (!g_hash_table_contains(callers, helper_key(suspect)))
            g_hash_table_insert(callers, (void *)helper_key(suspect), g_ptr_array_new());
        add_unique(g_hash_table_lookup(callers, helper_key(suspect)),
                   suspect->finding->where.function);
    }
    EACH (Suspect, suspect, analysis->suspects) {
        const GPtrArray *functions =
            suspect->helper.file ? g_hash_table_lookup(callers, helper_key(suspect)) : NULL;
        if (functions && functions->len >= MANY_CALLERS)
            suspect->finding->where = suspect->helper;
    }
}

/* A store that goes wrong through a helper whose contract is broken is one of that finding's
 * places. */
static void join_breaches(const Analysis *analysis)
{
    for (unsigned i = analysis->suspects->len; i-- > 0;) {
        const Suspect *suspect = analysis->suspects->pdata[i];
        if (!suspect->contract)
            continue;
        const GArray *places = suspect->finding->places;
        g_array_append_vals(
            g_array_index(analysis->broken, Breach, suspect->contract - 1).finding->places,
            places->data, places->len);
        g_ptr_array_remove_index(analysis->suspects, i);
    }
}

void close_suspects(const Analysis *analysis)
{
    join_breaches(analysis);
    blame_helpers(analysis);
    join_within_functions(analysis);
    /* A cause is found once for each way to each store, and its condition is that of any of them.
     */
    g_autoptr(GHashTable) causes = g_hash_table_new(NULL, NULL);
    EACH (Suspect, suspect, analysis->suspects) {
        if (suspect->escaped_filter)
            blame_macro(analysis, suspect->finding);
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
        finding->when = *finding->when ? finding->when : "always";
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
