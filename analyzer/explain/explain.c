#include "explain/explain.h"

#include "bind/cases.h"
#include "bind/contexts.h"
#include "explain/finding.h"

typedef struct {
    const Situation *situation;
    const BoundFlag *flag;
    const char *value;
    Trace trace;
} Inquiry;

static const char *on_machines(const Analysis *analysis, const char *what, BDD cases)
{
    const char *machines =
        machines_describe(&analysis->all_machines, machines_having(&analysis->all_machines, cases));
    return *machines ? intern_printf("%s when: %s", what, machines) : what;
}

static const char *describe_flag(const Inquiry *inquiry, BDD reached, BDD set)
{
    const Situation *situation = inquiry->situation;
    Term *flag = term_any(situation->store->value.term, inquiry->flag->mask);
    const Ancestry *old = store_ancestry(situation);
    if (reached == bddfalse)
        return "not reached";
    if (set == bddfalse || set == reached)
        return set == reached ? "always set" : "never set";
    if (old && set == bdd_and(reached, bit_of(term_any(old->entry, inquiry->flag->mask), 0)))
        return "as in the entry that was read";
    if (unsure_atoms(situation, bit_of(flag, 0), inquiry->flag->mask) != bddtrue)
        return on_machines(situation->analysis, "not known; may be set", set);
    /* If the machine alone decides, the two descriptions do not overlap. */
    BDD clear = bdd_and(reached, bdd_not(set));
    const MachineList *all_machines = &situation->analysis->all_machines;
    bool decided = !machines_any(
        machines_both(machines_having(all_machines, set), machines_having(all_machines, clear)));
    return on_machines(situation->analysis, decided ? "set" : "can be set", set);
}

static void inquire(void *data)
{
    Inquiry *inquiry = data;
    const Situation *situation = inquiry->situation;
    BDD is_set = bit_of(term_any(situation->store->value.term, inquiry->flag->mask), 0);
    BDD reached = reachable_cases(situation, bddtrue, situation->store->guard),
        set = bdd_and(reached, is_set);
    inquiry->value = describe_flag(inquiry, reached, set);
    const GPtrArray *states = situation->analysis->binding.states;
    TraceRequest request = {
        &situation->run->arena, &situation->analysis->program->environment,
        pick_witness(situation, set == bddfalse ? reached : set), inquiry->flag->spelling,
        states->len && inquiry->flag->mask & situation->analysis->program->environment.alias_mask
            ? ((const BoundState *)states->pdata[states->len - 1])->entity
            : NULL};
    if (reached != bddfalse)
        inquiry->trace =
            trace_bit(&request, situation->store->value, lowest_bit(inquiry->flag->mask));
}

void explain_store(const Situation *situation, GPtrArray *explanations)
{
    const Program *program = situation->analysis->program;
    const Environment *environment = &program->environment;
    Explanation *explanation = explanation_new();
    explanation->where = where_of(program, store_site(program, situation->store));
    explanation->root = situation->run->root->function->name;
    explanation->area = situation_area(situation);
    EACH (const BoundFlag, flag, situation->analysis->binding.flags) {
        Inquiry inquiry = {.situation = situation, .flag = flag};
        if (!flag->mask)
            continue;
        if (!bits_run(inquire, &inquiry))
            inquiry = (Inquiry){.value = "not known: the condition is larger than the budget"};
        FlagStory story = {flag->spelling, inquiry.value, g_array_new(false, false, sizeof(Note)),
                           inquiry.trace.change.invocation ||
                               flag->mask & (environment->present_mask | environment->alias_mask)};
        append_trace(program, &inquiry.trace, story.trace);
        g_array_append_val(explanation->flags, story);
    }
    g_ptr_array_add(explanations, explanation);
}
