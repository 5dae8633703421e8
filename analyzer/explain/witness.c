#include "explain/witness.h"

#include "bind/meaning.h"
#include "bind/properties.h"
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

/* A bit on which the property turns in this case. Best is one that the code has changed, and worst
 * one that tells the entry's format. */
static unsigned deciding_bit(const Situation *situation, const Formula *property, BDD witness)
{
    const Analysis *analysis = situation->analysis;
    const Environment *environment = &analysis->program->environment;
    const BoundProperty *bound = formula_property(&analysis->binding, property);
    IrKind kind = subject_kind(property, situation);
    const PropertyTest *test = property_test(analysis, bound, kind);
    Term *entry = subject_value(property, situation).term;
    Term *value = property_of_entry(analysis, bound, kind, entry);
    unsigned best = 0, best_rank = 0;
    for (uint64_t bits = test ? test->bits & low_bits(entry->width) : 0; bits; bits &= bits - 1) {
        unsigned bit = lowest_bit(bits);
        Term *flipped =
            term_binary(IR_XOR, false, entry, term_constant(bits & -bits, entry->width));
        Term *change =
            term_binary(IR_XOR, false, value, property_of_entry(analysis, bound, kind, flipped));
        unsigned rank = has_bit(environment->present_mask | environment->alias_mask, bit) ? 1 : 2;
        Term *given = situation->given ? situation->given->value.term : entry;
        if (rank == 2 && given->width == entry->width &&
            bits_hold(bdd_xor(bit_of(given, bit), bit_of(entry, bit)), witness))
            rank = 3;
        if (rank > best_rank && bits_hold(bit_of(term_any(change, UINT64_MAX), 0), witness)) {
            best = bit;
            best_rank = rank;
        }
    }
    return best;
}

static Trace trace_explained(const Situation *situation, const Formula *explained,
                             TraceRequest request)
{
    const Binding *binding = &situation->analysis->binding;
    bool is_flag = explained->kind == FORMULA_FLAG;
    request.name = is_flag ? formula_flag(binding, explained)->spelling
                           : formula_property(binding, explained)->property->called;
    return trace_bit(&request, subject_value(explained, situation),
                     is_flag ? lowest_bit(formula_flag(binding, explained)->mask)
                             : deciding_bit(situation, explained, request.witness));
}

static bool is_explained_by(const Situation *situation, const Check *check,
                            const BrokenContract *broken, BDD cases)
{
    if (broken->check->on == ON_LAW &&
        !(broken->property && check_mentions(check, broken->property)))
        return false;
    Term *passes =
        value_passes(&situation->analysis->program->environment,
                     situation->store ? situation->store->value : situation->given->value,
                     broken->check->about, false);
    return bdd_and(cases, bit_of(passes, 0)) != bddfalse;
}

/* Those that hold for the witness, and would not without it. */
static const char *describe_space(const Situation *situation, BDD witness)
{
    const char *names = "";
    EACH (const BoundProperty, bound, situation->analysis->binding.properties) {
        if (!bound->property->space_type)
            continue;
        BDD holds = bit_of(term_any(property_of_space(situation, bound), UINT64_MAX), 0);
        if (bits_hold(holds, witness) && !bits_hold(holds, bddtrue))
            names = join_text(names, ", ", bound->property->called);
    }
    return names;
}

Cause describe_cause(const Situation *situation, const Check *check, BDD cases)
{
    const Binding *binding = &situation->analysis->binding;
    Cause cause = {0};
    TraceRequest request = {&situation->run->arena, &situation->analysis->program->environment,
                            pick_witness(situation, cases), NULL,
                            check->filter ? bound_state(binding, check->filter)->entity : NULL};
    for (unsigned i = 0; check->explained[i]; i++) {
        cause.traces[i] = trace_explained(situation, check->explained[i], request);
        cases = prefer(cases, cause.traces[i].choices);
    }
    cause.machines = machines_having(&situation->analysis->all_machines, cases);
    Point site =
        situation->store ? store_site(situation->analysis->program, situation->store) : (Point){0};
    cause.switches = site.invocation ? describe_switches(site.invocation, cases) : "";
    if (!situation->store && !situation->given)
        return cause;
    if (check->on == ON_LAW)
        cause.space = describe_space(situation, request.witness);
    /* The letters are those of a present entry, which this need not be. */
    if (!situation->given)
        describe_entries(situation, request.witness, &cause);
    const GArray *broken = situation->analysis->broken_contracts;
    for (unsigned i = 0; !cause.contract && i < broken->len; i++)
        if (is_explained_by(situation, check, &g_array_index(broken, BrokenContract, i), cases))
            cause.contract = i + 1;
    return cause;
}
