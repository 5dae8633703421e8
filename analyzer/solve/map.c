#include "solve/map.h"

#include "bind/contexts.h"
#include "bind/meaning.h"
#include "solve/judge.h"

static AreaStore *find_area_store(GArray *area_stores, AreaStore like)
{
    for (unsigned i = 0; i < area_stores->len; i++) {
        AreaStore *known = &g_array_index(area_stores, AreaStore, i);
        if (known->area == like.area && known->is_global == like.is_global &&
            !where_compare(&known->site, &like.site))
            return known;
    }
    g_array_append_val(area_stores, like);
    return &g_array_index(area_stores, AreaStore, area_stores->len - 1);
}

bool note_area_stores(const Situation *situation, Where site, GArray *area_stores)
{
    const Model *model = situation->analysis->model;
    const char *own_area = situation_area(situation);
    bool open = false;
    for (unsigned i = 0; i < model->areas->len; i++) {
        const Area *area = model->areas->pdata[i];
        Term *inside = term_truth(area->named.name == own_area);
        if (area->also)
            inside = term_or(inside, formula_term(area->also, situation));
        for (unsigned global = 0; global < 2 && !term_is(inside, 0); global++) {
            const Formula *question = global ? model->makes_global : model->makes_local;
            AreaStore *area_store = find_area_store(
                area_stores, (AreaStore){.site = site, .area = i, .is_global = global});
            Judgment judgment = judge_machines(
                situation, formula_bits(question, situation->analysis),
                term_and(inside, formula_term(question, situation)), area_store->certain);
            area_store->certain = machines_either(area_store->certain, judgment.certain);
            Machines *doubtful = judgment.callers_know ? &area_store->open : &area_store->doubtful;
            *doubtful = machines_either(*doubtful, judgment.doubtful);
            open |= judgment.callers_know;
        }
    }
    return open;
}

typedef struct {
    const Entity *callee;
    Term *when;
} CallSearch;

static bool note_call(G_GNUC_UNUSED Run *run, const Call *call, void *data)
{
    CallSearch *search = data;
    if (call->callee == search->callee)
        search->when = term_or(search->when, guard_term(call->guard));
    return false;
}

/* The machines on which a function runs, as far as all its callers are loaded. */
static Machines reach_of(const Analysis *analysis, const Entity *function, unsigned depth)
{
    Machines all = machines_where(&analysis->all_machines, term_truth(true)), reach = {0};
    if (over_budget(BUDGET_MAP_DEPTH, depth + 1) || function->is_pointed_to ||
        !function->referrers->len ||
        !(function->traits & TRAIT_WATCHED || (depth && function->declared.flags & IR_PRIVATE)))
        return all;
    EACH (Entity, caller, function->referrers) {
        if (caller->class != ENTITY_FUNCTION)
            continue;
        if (caller->body->flags & IR_BROKEN)
            return all;
        CallSearch search = {function, term_truth(false)};
        const Phase *last = analysis->phases->pdata[0];
        run_free(run_function(
            analysis->program, caller,
            &(RunOptions){.state = last->state, .hook = note_call, .hook_data = &search}));
        reach = machines_either(reach,
                                machines_both(machines_where(&analysis->all_machines, search.when),
                                              reach_of(analysis, caller, depth + 1)));
    }
    return reach;
}

void publish_area_stores(const Analysis *analysis, const Entity *root, const GArray *area_stores,
                         bool callers_cover)
{
    Machines reach = area_stores->len ? reach_of(analysis, root, 0) : (Machines){0};
    for (unsigned i = 0; i < area_stores->len; i++) {
        AreaStore seen = g_array_index(area_stores, AreaStore, i);
        AreaStore *all = find_area_store(
            analysis->area_stores,
            (AreaStore){.site = seen.site, .area = seen.area, .is_global = seen.is_global});
        all->certain = machines_either(all->certain, machines_both(seen.certain, reach));
        seen.doubtful = callers_cover ? seen.doubtful : machines_either(seen.doubtful, seen.open);
        all->doubtful = machines_either(all->doubtful, machines_both(seen.doubtful, reach));
    }
}

static void fill_cell(const Analysis *analysis, unsigned area, Machines machines, MapCell *cell)
{
    static const char *const TEXTS[2][2] = {
        {"may store an entry that is not global", "stores an entry that is not global"},
        {"may store a global entry; its flags are not known", "stores a global entry"}};
    bool seen[2][2] = {0}, has_stores = false;
    for (unsigned i = 0; i < analysis->area_stores->len; i++) {
        const AreaStore *area_store = &g_array_index(analysis->area_stores, AreaStore, i);
        bool is_certain = machines_any(machines_both(area_store->certain, machines));
        has_stores |= area_store->area == area;
        if (area_store->area != area ||
            !(is_certain || machines_any(machines_both(area_store->doubtful, machines))))
            continue;
        seen[area_store->is_global][is_certain] = true;
        add_note(cell->stores, area_store->site, TEXTS[area_store->is_global][is_certain]);
    }
    if (seen[true][true])
        cell->global = seen[false][false] || seen[false][true] ? GLOBAL_MAY : GLOBAL_ALWAYS;
    else
        cell->global = seen[true][false] || !has_stores ? GLOBAL_UNKNOWN : GLOBAL_NEVER;
}

static int compare_area_stores(const void *a, const void *b)
{
    const AreaStore *first = a, *second = b;
    return first->is_global != second->is_global ? second->is_global - first->is_global
                                                 : where_compare(&first->site, &second->site);
}

Map *draw_map(const Analysis *analysis)
{
    const Model *model = analysis->model;
    Map *map = map_new();
    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(Machines));
    EACH (const Definition, kind, model->map_machines) {
        Machines machines =
            machines_where(&analysis->all_machines,
                           formula_term(kind->formula, &(Situation){.analysis = analysis}));
        MapMachine machine = {kind->named.name, kind->named.reason};
        if (!machines_any(machines) || formula_lacks(&analysis->binding, kind->formula))
            continue;
        g_array_append_val(columns, machines);
        g_array_append_val(map->machines, machine);
    }
    g_array_sort(analysis->area_stores, compare_area_stores);
    for (unsigned i = 0; i < model->areas->len; i++) {
        const Area *area = model->areas->pdata[i];
        MapArea *row = map_add_area(map, area->named.name, area->named.reason, area->user_visible);
        for (unsigned column = 0; column < columns->len; column++)
            fill_cell(analysis, i, g_array_index(columns, Machines, column),
                      &g_array_index(row->cells, MapCell, column));
    }
    return map;
}
