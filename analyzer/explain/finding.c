#include "explain/finding.h"

#include "bind/contexts.h"

static bool is_same_step(const Program *program, const Step *a, const Step *b)
{
    if (a->text != b->text)
        return false;
    Where first = where_of(program, a->point), second = where_of(program, b->point);
    return !where_compare(&first, &second);
}

static void list_steps(const Program *program, const Trace *trace, GPtrArray *steps)
{
    for (Step *step = trace->first; step; step = step->next)
        if (!steps->len || !is_same_step(program, steps->pdata[steps->len - 1], step))
            g_ptr_array_add(steps, step);
}

static void append_steps(const Program *program, const GPtrArray *steps, GArray *notes)
{
    EACH (const Step, step, steps)
        g_array_append_vals(notes, &(Note){where_of(program, step->point), step->text, step->entry},
                            1);
}

void append_trace(const Program *program, const Trace *trace, GArray *notes)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    list_steps(program, trace, steps);
    append_steps(program, steps, notes);
}

/* A second flag that travels with the first need not repeat the way. */
static void append_traces(const Program *program, const Cause *cause, GArray *notes)
{
    g_autoptr(GPtrArray) steps = g_ptr_array_new();
    for (unsigned i = MAX_EXPLAINED; i-- > 0;) {
        unsigned earlier = steps->len;
        list_steps(program, &cause->traces[i], steps);
        for (unsigned old = earlier; old-- > 0;) {
            const Step *first = steps->pdata[old];
            for (unsigned later = earlier; first->is_route && later < steps->len; later++)
                if (is_same_step(program, first, steps->pdata[later])) {
                    g_ptr_array_remove_index(steps, old);
                    earlier--;
                    break;
                }
        }
    }
    append_steps(program, steps, notes);
}

static void shorten(GArray *notes)
{
    if (!over_budget(BUDGET_TRACE_STEPS, notes->len))
        return;
    unsigned dropped = notes->len - MAX_TRACE_STEPS + 1;
    g_array_remove_range(notes, MAX_TRACE_STEPS / 2, dropped - 1);
    g_array_index(notes, Note, MAX_TRACE_STEPS / 2).text =
        intern_printf("%u steps are left out here", dropped);
}

static void blame(const Situation *situation, const Check *check, const Cause *cause, Point site,
                  Draft *draft)
{
    Finding *finding = draft->finding;
    const Trace *trace = &cause->traces[0];
    Point point = {0};
    if (check->blames == BLAME_STORE)
        point = site;
    if (check->blames == BLAME_CONTEXT)
        point = area_point(situation, site);
    for (unsigned i = 0; check->blames == BLAME_OPERATION && !point.invocation && i < MAX_EXPLAINED;
         i++) {
        point = cause->traces[i].change;
        if (cause->traces[i].helper.invocation)
            draft->helper = where_of(situation->analysis->program, cause->traces[i].helper);
    }
    if (!point.invocation && trace->write.invocation && (trace->passed_filter || !situation->store))
        point = trace->write;
    draft->escaped_filter =
        !point.invocation && check->filter && trace->spelling && trace->origin.invocation;
    EACH (const BoundState, state, situation->analysis->binding.states)
        draft->escaped_filter &= !state->is_missing;
    if (!point.invocation && trace->origin.invocation && !trace->from_entry) {
        point = trace->origin;
        finding->spelling = trace->spelling;
    }
    /* An accessor, or a helper in a header, does what it is asked to. */
    for (const Invocation *outer = point.invocation; is_comparison(check) && outer && outer->caller;
         outer = outer->caller)
        if (outer->function->traits & TRAIT_WATCHED ||
            (outer == point.invocation && entity_in_header(outer->function)))
            point = (Point){outer->caller, outer->call};
    point = point.invocation ? point : site;
    finding->where =
        point.invocation ? where_of(situation->analysis->program, point) : (Where){"", "", 0, 0};
}

static const char *describe_site(const Situation *situation, Point site)
{
    if (situation->store)
        return g_intern_static_string("the entry is stored");
    if (situation->call)
        return intern_printf("%s() is called", situation->call->callee->name);
    return intern_printf("%s() can return without %s call", situation->run->root->function->name,
                         site.instr ? "this" : "making the");
}

Draft *draft_finding(const Situation *situation, const Check *check, const Cause *cause, Point site)
{
    const Program *program = situation->analysis->program;
    Draft *draft = draft_new(check);
    Finding *finding = draft->finding;
    draft->machines = cause->machines;
    draft->switches = cause->switches;
    draft->contract = cause->contract;
    draft->is_early = situation->phase->functions;
    if (check->explained[0] && check->explained[0]->kind == FORMULA_FLAG)
        finding->flag = ((const Flag *)check->explained[0]->named)->letter;
    finding->before = cause->before;
    finding->after = cause->after;
    finding->area = situation->store ? situation_area(situation) : NULL;
    const Point *boot =
        situation->phase->functions && situation->store
            ? g_hash_table_lookup(situation->phase->functions, situation->run->root->function)
            : NULL;
    if (boot)
        add_note(finding->trace, where_of(program, *boot),
                 intern_printf("the boot code can reach %s() from here",
                               situation->run->root->function->name));
    if (situation->given && situation->store)
        add_note(finding->trace, where_of(program, situation->given->point),
                 "the old entry is at hand here");
    append_traces(program, cause, finding->trace);
    blame(situation, check, cause, site, draft);
    if (site.invocation) {
        Where where = where_of(program, site);
        g_array_append_vals(finding->trace,
                            &(Note){where, describe_site(situation, site), cause->after}, 1);
        if (situation->store)
            g_array_append_val(finding->places, where);
    }
    shorten(finding->trace);
    return draft;
}
