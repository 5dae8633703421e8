#include "solve/selected.h"

#include "explain/draft.h"
#include "kbuild/selection.h"

bool is_selected(const Analysis *analysis, const Entity *function)
{
    return function->body && !function->unit->is_model &&
           selection_has(analysis->options->selection,
                         program_where(analysis->program, function, function->body->position).file);
}

static const Where *first_selected(const Selection *selection, const Finding *finding)
{
    if (selection_has(selection, finding->where.file))
        return &finding->where;
    for (unsigned i = 0; i < finding->trace->len; i++)
        if (selection_has(selection, g_array_index(finding->trace, Note, i).where.file))
            return &g_array_index(finding->trace, Note, i).where;
    return NULL;
}

static bool has_selected_place(const Selection *selection, const Finding *finding)
{
    for (unsigned i = 0; i < finding->places->len; i++)
        if (selection_has(selection, g_array_index(finding->places, Where, i).file))
            return true;
    return false;
}

static void *cause_of(const Finding *finding)
{
    return (void *)intern_printf("%s %s:%u:%u %s", finding->rule, finding->where.file,
                                 finding->where.line, finding->where.column, finding->message);
}

/* Those that come about without the selected code. */
static GHashTable *list_other_causes(const Survey *survey)
{
    GHashTable *causes = g_hash_table_new(NULL, NULL);
    EACH (const Task, task, survey->tasks)
        EACH (const Draft, draft, task->drafts)
            if (!draft->is_for_callers && !is_selected(survey->analysis, task->function))
                g_hash_table_add(causes, cause_of(draft->finding));
    return causes;
}

static void tie_draft(const Analysis *analysis, const Task *task, Finding *finding,
                      GHashTable *other_causes)
{
    const Selection *selection = analysis->options->selection;
    /* One without a store is never moved. */
    if (!finding->places->len || has_selected_place(selection, finding))
        return;
    const Where *tie = first_selected(selection, finding);
    Where root = program_where(analysis->program, task->function, task->function->body->position);
    if (!tie && is_selected(analysis, task->function) &&
        !g_hash_table_contains(other_causes, cause_of(finding)))
        tie = &root;
    if (!tie)
        return;
    g_array_append_val(analysis->ties, *tie);
    g_array_append_val(finding->places, *tie);
}

void tie_drafts_to_selection(const Survey *survey)
{
    g_autoptr(GHashTable) other_causes = list_other_causes(survey);
    EACH (const Task, task, survey->tasks)
        EACH (const Draft, draft, task->drafts)
            tie_draft(survey->analysis, task, draft->finding, other_causes);
}

static bool is_among(const GArray *places, const Where *place)
{
    for (unsigned i = 0; i < places->len; i++)
        if (!where_compare(&g_array_index(places, Where, i), place))
            return true;
    return false;
}

void drop_needless_ties(const Analysis *analysis)
{
    EACH (Finding, finding, analysis->results->findings)
        for (unsigned i = finding->places->len; i-- > 0;) {
            const Where *place = &g_array_index(finding->places, Where, i);
            bool is_named = !where_compare(place, &finding->where);
            for (unsigned k = 0; k < finding->trace->len; k++)
                is_named |= !where_compare(place, &g_array_index(finding->trace, Note, k).where);
            if (is_named && is_among(analysis->ties, place) &&
                !g_hash_table_contains(analysis->results->stores_by_place, place))
                g_array_remove_index(finding->places, i);
        }
}
