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

static void move_to_macro(const Analysis *analysis, Finding *finding, const Mention *macro,
                          const char *why)
{
    finding->where = mention_where(analysis, macro);
    finding->in_macro = true;
    Note note = {.where = finding->where,
                 .text = intern_printf("%s is defined here, and %s", macro->macro, why)};
    g_array_prepend_val(finding->trace, note);
}

/* A macro that promises filtered flags and does not filter is one mistake, wherever it is used. */
static void blame_filter(const Analysis *analysis, Finding *finding)
{
    g_autoptr(GPtrArray) chain = macro_chain(loader_index(analysis->loader), finding->spelling,
                                             analysis->model->filtered_pattern);
    if (chain->len)
        move_to_macro(analysis, finding, chain->pdata[chain->len - 1], "should be filtered");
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

static const Mention *spelled_macro(const Analysis *analysis, const Finding *finding)
{
    return finding->spelling && finding->places->len && !finding->in_macro
               ? find_macro(analysis, finding->spelling)
               : NULL;
}

/* The helper that it went wrong in, or the header of the macro that it came from. */
static const char *common_cause(const Analysis *analysis, const Suspect *suspect)
{
    const Mention *macro = spelled_macro(analysis, suspect->finding);
    if (macro)
        return intern_printf("%s %s", macro->source->path, suspect->finding->message);
    return suspect->helper.file ? intern_printf("%s:%u %s", suspect->helper.file,
                                                suspect->helper.line, suspect->finding->message)
                                : NULL;
}

/* A few functions can misuse a helper or a macro. If many go wrong alike, it is that which is
 * wrong. */
static void blame_common_causes(const Analysis *analysis)
{
    enum { MANY_FUNCTIONS = 5 };
    g_autoptr(GHashTable) users =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    EACH (Suspect, suspect, analysis->suspects) {
        if (suspect->escaped_filter)
            blame_filter(analysis, suspect->finding);
        const char *cause = common_cause(analysis, suspect);
        if (cause && !g_hash_table_contains(users, cause))
            g_hash_table_insert(users, (void *)cause, g_ptr_array_new());
        if (cause)
            add_unique(g_hash_table_lookup(users, cause), suspect->finding->where.function);
    }
    EACH (Suspect, suspect, analysis->suspects) {
        const GPtrArray *functions = g_hash_table_lookup(users, common_cause(analysis, suspect));
        if (!functions || functions->len < MANY_FUNCTIONS)
            continue;
        const Mention *macro = spelled_macro(analysis, suspect->finding);
        if (macro)
            move_to_macro(analysis, suspect->finding, macro, "many of its users go wrong alike");
        else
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
    blame_common_causes(analysis);
    join_within_functions(analysis);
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
