#include "explain/blame.h"

#include "bind/mentions.h"
#include "explain/draft.h"
#include "load/macros.h"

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

/* The same slip, repeated in one function, is one finding at the first of them. */
static void join_within_functions(const Analysis *analysis)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (int settled = 0; settled < 2; settled++) {
        EACH (const Draft, draft, analysis->drafts) {
            Finding *finding = draft->finding;
            if (!draft->is_one_for_function)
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

/* A flag's own macro is never wrong, however many misuse it. */
static const Mention *spelled_macro(const Analysis *analysis, const Finding *finding)
{
    EACH (const BoundFlag, flag, analysis->binding.flags)
        if (flag->spelling == finding->spelling)
            return NULL;
    return finding->spelling && finding->places->len && !finding->in_macro
               ? find_macro(analysis, finding->spelling)
               : NULL;
}

static bool expands_to(const Analysis *analysis, const char *macro, const char *inner)
{
    g_autoptr(Pattern) wanted = pattern_printf("^%s$", inner);
    g_autoptr(GPtrArray) chain = macro_chain(loader_index(analysis->loader), macro, wanted);
    return chain->len > 0;
}

/* Of the macros that the drafts name, the one that most of the others expand to takes those. */
static void blame_macro(const Analysis *analysis, const GPtrArray *drafts)
{
    g_autoptr(GPtrArray) macros = g_ptr_array_new(), best = g_ptr_array_new();
    const char *inner = NULL;
    EACH (const Draft, draft, drafts)
        add_unique(macros, draft->finding->spelling);
    g_ptr_array_sort(macros, compare_strings);
    EACH (const char, candidate, macros) {
        g_autoptr(GPtrArray) outer = g_ptr_array_new();
        EACH (const char, macro, macros)
            if (expands_to(analysis, macro, candidate))
                g_ptr_array_add(outer, (void *)macro);
        if (outer->len <= best->len)
            continue;
        inner = candidate;
        g_ptr_array_set_size(best, 0);
        g_ptr_array_extend(best, outer, NULL, NULL);
    }
    const Mention *common = inner ? find_macro(analysis, inner) : NULL;
    EACH (const Draft, draft, drafts) {
        const Mention *own = spelled_macro(analysis, draft->finding);
        if (common && own &&
            (own->source == common->source || g_ptr_array_find(best, own->macro, NULL)))
            move_to_macro(analysis, draft->finding, common, "many of its users go wrong alike");
    }
}

static bool are_in_many_functions(const GPtrArray *drafts)
{
    enum { MANY = 5 };
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    EACH (const Draft, draft, drafts)
        if (add_unique(functions, draft->finding->where.function) && functions->len == MANY)
            return true;
    return false;
}

/* A few functions can misuse a helper or a macro. If many go wrong alike, it is that which is
 * wrong. */
static void blame_common_causes(const Analysis *analysis)
{
    g_autoptr(GHashTable) groups =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    EACH (Draft, draft, analysis->drafts) {
        Finding *finding = draft->finding;
        if (draft->escaped_filter)
            blame_filter(analysis, finding);
        const char *cause = spelled_macro(analysis, finding) ? finding->message : NULL;
        if (draft->helper.file)
            cause =
                intern_printf("%s:%u %s", draft->helper.file, draft->helper.line, finding->message);
        if (cause && !g_hash_table_contains(groups, cause))
            g_hash_table_insert(groups, (void *)cause, g_ptr_array_new());
        if (cause)
            g_ptr_array_add(g_hash_table_lookup(groups, cause), draft);
    }
    GHashTableIter each;
    g_hash_table_iter_init(&each, groups);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
        const GPtrArray *group = value;
        if (!are_in_many_functions(group))
            continue;
        if (!((const Draft *)group->pdata[0])->helper.file)
            blame_macro(analysis, group);
        EACH (const Draft, draft, group)
            if (draft->helper.file)
                draft->finding->where = draft->helper;
    }
}

/* A store that goes wrong through a helper whose contract is broken is one of that finding's
 * places. */
static void join_broken_contracts(const Analysis *analysis)
{
    for (unsigned i = analysis->drafts->len; i-- > 0;) {
        const Draft *draft = analysis->drafts->pdata[i];
        if (!draft->contract)
            continue;
        const GArray *places = draft->finding->places;
        g_array_append_vals(
            g_array_index(analysis->broken_contracts, BrokenContract, draft->contract - 1)
                .finding->places,
            places->data, places->len);
        g_ptr_array_remove_index(analysis->drafts, i);
    }
}

void find_common_causes(const Analysis *analysis)
{
    join_broken_contracts(analysis);
    blame_common_causes(analysis);
    join_within_functions(analysis);
}
