/* What a value's bits mean and which entry they were taken from; both are read off its flow. */
#include "eval/value.h"

static Term *aliased_source(const Environment *environment, Term *term)
{
    Term *none = term_constant(0, term->width), *shared = term_mask(term, environment->alias_mask);
    if (term_is_class(term, SYMBOL_ENTRY))
        return term_choose(term_any(term, environment->present_mask), none, shared);
    if (!term->holds_flags || !term->symbol)
        return none;
    /* For unknown flags the meaning is unknown too, and for the same reason. */
    return term_and(shared, term_symbol(*term->symbol, term->width));
}

static Term *aliased_result(const Environment *environment, const Flow *flow)
{
    Term *term = flow->term;
    if (flow->op == FLOW_SOURCE)
        return aliased_source(environment, term);
    if (flow->op == IR_CONST || flow->op == IR_NOT || !flow->a.term)
        return term_constant(0, term->width);
    Term *a = value_aliased(environment, flow->a);
    Term *b = flow->b.term ? value_aliased(environment, flow->b) : NULL;
    switch (flow->op) {
    case FLOW_CHOOSE:
        return term_choose(flow->condition, a, b);
    case IR_RESIZE:
        return term_resize(a, false, term->width);
    case IR_SHL:
    case IR_SHR:
        return term_binary(flow->op, false, a, flow->b.term);
    case IR_OR:
        if (environment->alias_prevails)
            return term_or(a, b);
        /* Setting the bit under its first meaning wins. */
        return term_and(term_or(a, b), term_and(term_or(a, term_not(flow->a.term)),
                                                term_or(b, term_not(flow->b.term))));
    default:
        return b ? term_and(term_or(a, b), term) : a;
    }
}

Term *value_aliased(const Environment *environment, Value value)
{
    if (!value.flow)
        return term_constant(0, value.term->width);
    if (!value.flow->aliased)
        value.flow->aliased = aliased_result(environment, value.flow);
    return value.flow->aliased;
}

static uint64_t operand_bits(const Flow *flow, uint64_t bits)
{
    if (flow->op != IR_SHL && flow->op != IR_SHR)
        return bits;
    const Term *count = flow->b.term;
    if (!term_is_constant(count) || count->ones >= 64)
        return 0;
    return flow->op == IR_SHL ? bits >> count->ones : bits << count->ones;
}

static Ancestry find_ancestry(const Flow *flow, uint64_t bits)
{
    if (flow->op == FLOW_SOURCE || flow->op == FLOW_RELOAD)
        return (Ancestry){.exists = term_truth(true), .entry = flow->term};
    const Ancestry *a = value_ancestry(flow->a, operand_bits(flow, bits));
    const Ancestry *b =
        flow->op == IR_SHL || flow->op == IR_SHR ? NULL : value_ancestry(flow->b, bits);
    if (!a && !b)
        return (Ancestry){0};
    Term *in_a = a ? a->exists : term_truth(false), *in_b = b ? b->exists : term_truth(false);
    Term *takes_a = flow->op == FLOW_CHOOSE ? flow->condition : in_a;
    Term *entry = (a ? a : b)->entry;
    if (a && b)
        entry = term_choose(takes_a, entry, term_resize(b->entry, false, entry->width));
    return (Ancestry){.exists = term_choose(takes_a, in_a, in_b), .entry = entry};
}

const Ancestry *value_ancestry(Value value, uint64_t flag_bits)
{
    Flow *flow = value.flow;
    uint64_t bits = flow && flow->has_entry ? flag_bits & term_unknown_bits(value.term) : 0;
    if (!bits)
        return NULL;
    Ancestry *known = flow->ancestry;
    while (known && known->bits != bits)
        known = known->next;
    if (!known) {
        known = terms_alloc(sizeof *known);
        *known = find_ancestry(flow, bits);
        known->bits = bits;
        known->next = flow->ancestry;
        flow->ancestry = known;
    }
    return known->entry ? known : NULL;
}

const Entity *value_state_variable(Value value)
{
    const Flow *flow = value.flow;
    while (flow && flow->op != FLOW_READ && (flow->op >= FLOW_ARGUMENT || flow->op == IR_RESIZE))
        flow = flow->a.flow;
    return flow && flow->op == FLOW_READ ? flow->entity : NULL;
}

/* A search for an operation that has the variable as one operand, or for a helper's return. */
typedef struct {
    const Environment *environment;
    const Entity *variable;
    IrOp op;
    GHashTable *known;
    const GPtrArray *helpers;
    uint64_t changed;
} Search;

static Term *found_with(const Search *search, Value mask, Value other)
{
    if (value_state_variable(mask) != search->variable)
        return term_truth(false);
    if (search->op == IR_OR)
        return term_truth(true);
    return term_any(term_and(value_aliased(search->environment, other), term_not(mask.term)),
                    UINT64_MAX);
}

/* An entry that is made of what such an operation gives is a new one, and went through nothing. */
static bool takes_entry_apart(const Search *search, const Invocation *invocation)
{
    return invocation->function->traits & TRAIT_WATCHED && invocation->call &&
           !is_flag_role(search->environment->roles[invocation->call->kind]);
}

static Term *search_flow(const Search *search, Value value)
{
    const Flow *flow = value.flow;
    if (!flow || !(search->helpers ? flow->has_helper : flow->has_state) || flow->op == FLOW_READ)
        return term_truth(false);
    if (search->helpers && flow->op == FLOW_RETURN &&
        !flow->point.invocation->function->is_namesake &&
        g_ptr_array_find((GPtrArray *)search->helpers, flow->point.invocation->function->name,
                         NULL)) {
        const Invocation *invocation = flow->point.invocation;
        Term *given = invocation->argument_count
                          ? term_resize(invocation->arguments[0].term, false, flow->term->width)
                          : flow->term;
        if (!search->changed)
            return term_truth(true);
        return term_or(term_any(term_binary(IR_XOR, false, flow->term, given), search->changed),
                       search_flow(search, flow->a));
    }
    if (search->helpers && flow->op == FLOW_RETURN &&
        takes_entry_apart(search, flow->point.invocation))
        return term_truth(false);
    Term *found = g_hash_table_lookup(search->known, flow);
    if (found)
        return found;
    Term *a = search_flow(search, flow->a), *b = search_flow(search, flow->b);
    found = flow->op == FLOW_CHOOSE ? term_choose(flow->condition, a, b) : term_or(a, b);
    if (!search->helpers && flow->op == search->op)
        found = term_or(found, term_or(found_with(search, flow->a, flow->b),
                                       found_with(search, flow->b, flow->a)));
    g_hash_table_insert(search->known, (void *)flow, found);
    return found;
}

Term *value_ors(const Environment *environment, Value value, const Entity *variable)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    return search_flow(
        &(Search){.environment = environment, .variable = variable, .op = IR_OR, .known = known},
        value);
}

Term *value_erases_alias(const Environment *environment, Value value, const Entity *variable)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    return search_flow(&(Search){environment, variable, IR_AND, .known = known}, value);
}

Term *value_passes(const Environment *environment, Value value, const GPtrArray *names,
                   bool changed)
{
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    return search_flow(
        &(Search){.environment = environment,
                  .known = known,
                  .helpers = names,
                  .changed = changed ? environment->flag_mask & ~environment->frame_mask : 0},
        value);
}

static bool flow_reaches(const Flow *flow, const Flow *source, GHashTable *seen)
{
    return flow && (flow == source || (g_hash_table_add(seen, (void *)flow) &&
                                       (flow_reaches(flow->a.flow, source, seen) ||
                                        flow_reaches(flow->b.flow, source, seen))));
}

bool value_is_made_from(Value value, Value source)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return flow_reaches(value.flow, source.flow, seen);
}
