#include "bind/state.h"

#include "base/progress.h"
#include "bind/gather.h"
#include "bind/meaning.h"
#include "bind/probe.h"
#include "program/demand.h"

static Entity *find_function(const Analysis *analysis, const char *name)
{
    Entity *function = program_find(analysis->program, "", name);
    return function && function->class == ENTITY_FUNCTION ? function : NULL;
}

static void fill_plan(const Analysis *analysis, BootPlan *plan)
{
    const Model *model = analysis->model;
    g_array_set_size(plan->entries, 0);
    g_array_set_size(plan->gates, 0);
    EACH (const Definition, start, model->boot_entries) {
        BootEntry entry = {find_function(analysis, start->named.name),
                           formula_term(start->formula, &(Situation){.analysis = analysis})};
        if (entry.function && entry.function->body && !term_is(entry.when, 0))
            g_array_append_val(plan->entries, entry);
    }
    EACH (const BoundFact, bound, analysis->binding.facts) {
        const char *decider = bound->fact->decided_in;
        BootGate gate = {bound->term, decider ? find_function(analysis, decider) : NULL};
        if (gate.decider)
            g_array_append_val(plan->gates, gate);
    }
}

static void load_boot_code(Analysis *analysis, BootPlan *plan)
{
    EACH (const Definition, start, analysis->model->boot_entries)
        loader_want_definition(analysis->loader, start->named.name);
    gather(analysis);
    do {
        fill_plan(analysis, plan);
        g_autoptr(GHashTable) chain = boot_chain(plan);
        EACH (const Entity, function, analysis->program->entities)
            if (g_hash_table_contains(chain, function))
                loader_want_users(analysis->loader, function->name, BUDGET_BOOT_FILES);
    } while (gather(analysis));
}

static void want_early_caller(const Analysis *analysis, const Phase *phase, const Entity *function)
{
    const GArray *mentions = index_mentions(loader_index(analysis->loader), function->name);
    for (unsigned i = 0; i < mentions->len; i++) {
        const Mention *mention = &g_array_index(mentions, Mention, i);
        if (mention->role == WORD_USE &&
            g_ptr_array_find(phase->unloaded, mention->function, NULL)) {
            loader_want_definition(analysis->loader, mention->function);
            return;
        }
    }
}

/* For each boot-only function that leads to a state variable, one caller in each phase is enough.
 */
static bool load_early_callers(Analysis *analysis, const BootPlan *plan)
{
    g_autoptr(GPtrArray) readers = g_ptr_array_new();
    EACH (const Entity, variable, plan->variables)
        g_ptr_array_extend(readers, variable->referrers, NULL, NULL);
    g_autoptr(GHashTable) reaching = program_reaching(readers);
    EACH (const Entity, function, analysis->program->entities) {
        if (!g_hash_table_contains(reaching, function) || function->declared.flags & IR_PRIVATE ||
            !boot_only(plan, function))
            continue;
        EACH (const Phase, phase, analysis->phases)
            if (phase->functions && !g_hash_table_contains(phase->functions, function))
                want_early_caller(analysis, phase, function);
    }
    return gather(analysis);
}

static Phase *phase_without_state(void)
{
    Phase *phase = terms_alloc(sizeof *phase);
    phase->when = term_truth(true);
    return phase;
}

static const char *list_functions(const GPtrArray *items, bool are_records)
{
    const char *text = "";
    EACH (const void, item, items)
        text = join_text(
            text, " or ",
            intern_printf("%s()", are_records ? ((const Named *)item)->name : (const char *)item));
    return text;
}

/* With no boot code to follow, a variable's stub says what the boot leaves in it. */
static void take_state_from_stubs(Analysis *analysis)
{
    Phase *phase = phase_after_boot();
    analysis->phases = g_ptr_array_new_with_free_func(phase_free);
    g_ptr_array_add(analysis->phases, phase);
    EACH (BoundState, bound, analysis->binding.states) {
        const char *name = bound->state->variable;
        const BoundSubstitute *stub = find_stub(analysis, name);
        Term *term = stub && !stub->problem ? probe_result(analysis, stub->substitute->code) : NULL;
        bound->entity = program_find(analysis->program, "", name);
        bound->is_missing = !bound->entity || !term;
        if (!bound->is_missing)
            set_state(phase, bound->entity, value_plain(term));
        else if (bound->entity)
            analysis->binding.foundation = intern_printf(
                "without the kernel's source, %s needs a stub that compiles%s%s", name,
                stub && stub->problem ? ": " : "", stub && stub->problem ? stub->problem : "");
    }
}

void derive_state(Analysis *analysis)
{
    if (analysis->build->lacks_source) {
        take_state_from_stubs(analysis);
        return;
    }
    const Model *model = analysis->model;
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    EACH (BoundState, bound, analysis->binding.states) {
        loader_want_all_users(analysis->loader, bound->state->variable);
        gather(analysis);
        bound->entity = program_find(analysis->program, "", bound->state->variable);
        bound->is_missing = !bound->entity || !bound->entity->body;
        if (!bound->is_missing)
            g_ptr_array_add(variables, bound->entity);
    }
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(BootEntry)),
                      gates = g_array_new(false, false, sizeof(BootGate));
    BootPlan plan = {variables, entries, gates, model->boot_ends, model->boot_sections};
    if (variables->len) {
        load_boot_code(analysis, &plan);
        progress("pteflow: following the boot code");
        analysis->phases = boot_phases(analysis->program, &plan);
    }
    if (analysis->phases && load_early_callers(analysis, &plan)) {
        g_ptr_array_unref(analysis->phases);
        analysis->phases = boot_phases(analysis->program, &plan);
    }
    if (analysis->phases)
        return;
    analysis->phases = g_ptr_array_new();
    g_ptr_array_add(analysis->phases, phase_without_state());
    EACH (BoundState, bound, analysis->binding.states) {
        if (bound->is_missing)
            continue;
        bound->is_missing = true;
        demand(bound->entity, DEMAND_GIVEN_UP);
        analysis->binding.foundation =
            intern_printf("the boot code could not be followed from %s to %s, so %s is unknown",
                          list_functions(model->boot_entries, true),
                          list_functions(model->boot_ends, false), bound->state->variable);
    }
}
