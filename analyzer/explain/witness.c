#include "explain/witness.h"

#include "bind/meaning.h"
#include "explain/draft.h"

static BDD prefer(BDD cases, BDD wish)
{
    BDD narrowed = bdd_and(cases, wish);
    return narrowed == bddfalse ? cases : narrowed;
}

static BDD has_flag(Term *entry, const BoundFlag *bound)
{
    return bit_of(term_any(entry, bound->mask), 0);
}

/* An example reads best with an entry that looks like an everyday one. */
BDD pick_witness(const Situation *situation, BDD cases)
{
    const Binding *binding = &situation->analysis->binding;
    const Ancestry *old = situation->store ? store_ancestry(situation) : NULL;
    EACH (const BoundFlag, bound, binding->flags)
        if (old && bound->flag->letter)
            cases = prefer(cases, bound->flag->typical ? has_flag(old->entry, bound)
                                                       : bdd_not(has_flag(old->entry, bound)));
    return bdd_satone(cases);
}

static const char *describe_switches(const Invocation *invocation, BDD cases)
{
    const char *text = "";
    const Entity *function = invocation->function;
    for (uint32_t i = 0; i < MIN(function->body->parameter_count, invocation->argument_count);
         i++) {
        const IrSlot *slot = &entity_slots(function)[i];
        BDD set = slot->flags & IR_BOOLEAN
                      ? bdd_and(cases, bit_of(invocation->arguments[i].term, 0))
                      : -1;
        if (set == cases || set == bddfalse)
            text = join_text(text, ", ",
                             intern_printf("%s is %s", entity_string(function, slot->name),
                                           set == cases ? "true" : "false"));
    }
    return text;
}

static uint64_t flags_in(const Binding *binding, Term *entry, BDD witness)
{
    uint64_t flags = 0;
    EACH (const BoundFlag, bound, binding->flags)
        if (bound->flag->letter && bits_hold(has_flag(entry, bound), witness))
            flags |= bound->mask;
    return flags;
}

/* Shows each everyday flag and those of `shown`, as its letter or as dashes. */
static const char *describe_entry(const Binding *binding, uint64_t flags, uint64_t shown)
{
    const char *text = "";
    EACH (const BoundFlag, bound, binding->flags)
        if (bound->flag->letter && bound->mask && (bound->flag->typical || bound->mask & shown))
            text = join_text(
                text, " ",
                flags & bound->mask
                    ? bound->flag->letter
                    : intern_printf("%.*s", (int)strlen(bound->flag->letter), "--------"));
    return text;
}

static void describe_entries(const Situation *situation, BDD witness, Cause *cause)
{
    const Binding *binding = &situation->analysis->binding;
    const Ancestry *old = store_ancestry(situation);
    bool has_old = old && bits_hold(bit_of(old->exists, 0), witness);
    uint64_t before = has_old ? flags_in(binding, old->entry, witness) : 0,
             after = flags_in(binding, situation->store->value.term, witness);
    cause->before = has_old ? describe_entry(binding, before, before | after) : NULL;
    cause->after = describe_entry(binding, after, before | after);
    for (unsigned i = 0; i < MAX_EXPLAINED; i++) {
        for (Step *step = cause->traces[i].first; step; step = step->next) {
            uint64_t flags = step->value ? flags_in(binding, step->value, witness) : 0;
            step->entry =
                step->value ? describe_entry(binding, flags, before | after | flags) : NULL;
        }
    }
}

Cause describe_cause(const Situation *situation, const Check *check, BDD cases)
{
    const Binding *binding = &situation->analysis->binding;
    Cause cause = {0};
    TraceRequest request = {&situation->run->arena, &situation->analysis->program->environment,
                            pick_witness(situation, cases), NULL,
                            check->filter ? bound_state(binding, check->filter)->entity : NULL};
    for (unsigned i = 0; check->explained[i]; i++) {
        const BoundFlag *bound = formula_flag(binding, check->explained[i]);
        request.name = bound->spelling;
        cause.traces[i] = trace_bit(&request, subject_value(check->explained[i], situation),
                                    lowest_bit(bound->mask));
        cases = prefer(cases, cause.traces[i].choices);
    }
    cause.machines = machines_having(&situation->analysis->all_machines, cases);
    Point site =
        situation->store ? store_site(situation->analysis->program, situation->store) : (Point){0};
    cause.switches = site.invocation ? describe_switches(site.invocation, cases) : "";
    if (!situation->store)
        return cause;
    describe_entries(situation, request.witness, &cause);
    for (unsigned i = 0; !cause.contract && i < situation->analysis->broken_contracts->len; i++) {
        Term *passes = value_passes(
            request.environment, situation->store->value,
            g_array_index(situation->analysis->broken_contracts, BrokenContract, i).check->about,
            false);
        cause.contract = bdd_and(cases, bit_of(passes, 0)) != bddfalse ? i + 1 : 0;
    }
    return cause;
}
