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

GArray *tie_drafts_to_selection(const Analysis *analysis)
{
    const Selection *selection = analysis->options->selection;
    GArray *ties = g_array_new(false, false, sizeof(Where));
    EACH (const Draft, draft, analysis->drafts) {
        const Finding *finding = draft->finding;
        const Where *tie = first_selected(selection, finding);
        /* One without a store is never moved. */
        if (!tie || !finding->places->len || has_selected_place(selection, finding))
            continue;
        g_array_append_val(ties, *tie);
        g_array_append_val(finding->places, *tie);
    }
    return ties;
}

static bool is_among(const GArray *places, const Where *place)
{
    for (unsigned i = 0; i < places->len; i++)
        if (!where_compare(&g_array_index(places, Where, i), place))
            return true;
    return false;
}

void drop_needless_ties(const Analysis *analysis, const GArray *ties)
{
    EACH (Finding, finding, analysis->results->findings)
        for (unsigned i = finding->places->len; i-- > 0;) {
            const Where *place = &g_array_index(finding->places, Where, i);
            bool is_named = !where_compare(place, &finding->where);
            for (unsigned k = 0; k < finding->trace->len; k++)
                is_named |= !where_compare(place, &g_array_index(finding->trace, Note, k).where);
            if (is_named && is_among(ties, place) &&
                !g_hash_table_contains(analysis->results->stores_by_place, place))
                g_array_remove_index(finding->places, i);
        }
}
