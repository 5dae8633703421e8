/*
 * A value that a loop changes. The body runs once on a symbol; afterwards the symbol is defined as
 * the first value, or that value with every bit unknown which the body does not provably keep.
 * So in `for (...) v |= 2` bit 1 may be set, and all others are exact.
 */
#include "eval/evaluator.h"

/* The bits that stay 0, and that stay 1, from the symbol to a term. */
typedef struct {
    uint64_t zeros, ones;
} Kept;

static Kept kept_bits(const Term *symbol, const Term *term, GHashTable *known);

static Kept kept_through_sum(const Term *symbol, const Term *a, const Term *b, GHashTable *known)
{
    Kept kept = kept_bits(symbol, a, known);
    uint64_t untouched = low_bits(lowest_bit(~b->zeros));
    return (Kept){kept.zeros & untouched, kept.ones & untouched};
}

static Kept kept_by_operation(const Term *symbol, const Term *term, GHashTable *known)
{
    if (term->op == TERM_SYMBOL)
        return term->symbol->definition ? kept_bits(symbol, term->symbol->definition, known)
                                        : (Kept){0};
    if (term->op == IR_ADD || term->op == IR_SUB)
        return kept_through_sum(symbol, term->a, term->b, known);
    if (term->op == IR_RESIZE) {
        Kept kept = kept_bits(symbol, term->a, known);
        return (Kept){kept.zeros & low_bits(term->a->width), kept.ones & low_bits(term->a->width)};
    }
    if (term->op != IR_AND && term->op != IR_OR && term->op != IR_XOR && term->op != TERM_CHOOSE)
        return (Kept){0};
    Kept a = kept_bits(symbol, term->a, known), b = kept_bits(symbol, term->b, known);
    switch (term->op) {
    case IR_AND:
        return (Kept){a.zeros | b.zeros, a.ones & b.ones};
    case IR_OR:
        return (Kept){a.zeros & b.zeros, a.ones | b.ones};
    case IR_XOR:
        return (Kept){a.zeros & b.zeros, (a.ones & term->b->zeros) | (b.ones & term->a->zeros)};
    default:
        return (Kept){a.zeros & b.zeros, a.ones & b.ones};
    }
}

static Kept kept_bits(const Term *symbol, const Term *term, GHashTable *known)
{
    if (term == symbol)
        return (Kept){low_bits(term->width), low_bits(term->width)};
    if (term->id < symbol->id || term_is_constant(term))
        return (Kept){term->zeros, term->ones};
    Kept *kept = g_hash_table_lookup(known, term);
    if (!kept) {
        Kept found = kept_by_operation(symbol, term, known);
        kept = g_memdup2(&(Kept){found.zeros | term->zeros, found.ones | term->ones}, sizeof *kept);
        g_hash_table_insert(known, (void *)term, kept);
    }
    return *kept;
}

Value widen_begin(const Maker *maker, Value first)
{
    Value widened = value_symbol(
        maker, SYMBOL_OPAQUE, first.term->width, first.flow ? ROLE_PROTECTION : ROLE_NONE,
        (Origin){.what = "a value that a loop changes", .first = first.term});
    widened.term->has_object = first.term->has_object;
    /* A pointer that walks through what a caller gave is still the caller's to tell. */
    const Origin *origin = origin_of(first.term);
    if (origin)
        ((Origin *)widened.term->symbol->owner)->root = origin->root;
    if (widened.flow && first.flow) {
        widened.flow->op = FLOW_SAME;
        widened.flow->has_state = first.flow->has_state;
        widened.flow->has_entry = first.flow->has_entry;
        widened.flow->has_helper = first.flow->has_helper;
        widened.flow->is_truncated = first.flow->is_truncated;
    }
    widened.is_address = first.is_address;
    return widened;
}

/* As in a compare-and-exchange loop, which reads the entry anew when it loses. */
static bool is_entry_or_same(const Term *term, const Term *symbol, const Term **entry,
                             unsigned depth)
{
    if (term->op == TERM_CHOOSE && !over_budget(BUDGET_CHOICE_DEPTH, depth + 1))
        return is_entry_or_same(term->a, symbol, entry, depth + 1) &&
               is_entry_or_same(term->b, symbol, entry, depth + 1);
    if (term_is_class(term, SYMBOL_ENTRY))
        *entry = term;
    return term == symbol || term == *entry;
}

static bool flows_from(const Flow *flow, const Flow *source, GHashTable *seen)
{
    if (!flow || flow == source || !g_hash_table_add(seen, (void *)flow))
        return flow && flow == source;
    return flows_from(flow->a.flow, source, seen) || flows_from(flow->b.flow, source, seen);
}

/* A value that does not depend on the loop. Its flow still may, and must not close a circle. */
static Value invariant(const Maker *maker, Value widened, Value next)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return flows_from(next.flow, widened.flow, seen)
               ? value_as(maker, value_plain(next.term), ROLE_PROTECTION)
               : next;
}

/* ORs in the constants that the body ORs in last, each at its own place in the source. */
static Value repeat_settings(const Maker *maker, Value later, Value next)
{
    const Flow *flow = next.flow;
    if (flow && flow->op >= FLOW_ARGUMENT && flow->op != FLOW_SAME)
        return repeat_settings(maker, later, flow->a);
    if (!flow || flow->op != IR_OR || !flow->b.flow || flow->b.flow->op != IR_CONST)
        return later;
    Maker there = {maker->arena, maker->environment, flow->point};
    return value_binary(&there, IR_OR, false, repeat_settings(maker, later, flow->a), flow->b);
}

static void find_cause(Term *term, G_GNUC_UNUSED uint64_t bits, void *cause)
{
    const Origin *origin = term_is_class(term, SYMBOL_OPAQUE) ? origin_of(term) : NULL;
    if (origin && origin->entity && term->holds_flags && can_be_traced(origin->entity))
        *(Entity **)cause = origin->entity;
}

/* Something whose study would tell more of what the body makes. */
static Entity *cause_of(Term *next)
{
    Entity *cause = NULL;
    term_visit_sources(next, UINT64_MAX, find_cause, (void *)&cause);
    return cause;
}

/* Whether nothing in it arose in the loop, where it may differ from one iteration to the next. */
static bool is_older(const Term *term, uint32_t start, GHashTable *seen)
{
    if (!term || term->id < start || term_is_constant(term) ||
        !g_hash_table_add(seen, (void *)term))
        return true;
    if (term->symbol)
        return term_is_class(term, SYMBOL_MACHINE) || entity_of(object_of(term));
    return is_older(term->a, start, seen) && is_older(term->b, start, seen) &&
           is_older(term->c, start, seen);
}

static Value later_value(const Maker *maker, Value widened, const Term *is_first, Value first,
                         Value next)
{
    Term *symbol = widened.term;
    unsigned width = symbol->width;
    if (next.term == symbol)
        return first;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (is_older(next.term, MIN(symbol->id, is_first->id), seen))
        return invariant(maker, widened, next);
    const Term *entry = NULL;
    if (is_entry_or_same(next.term, symbol, &entry, 0) && entry)
        return value_symbol(
            maker, SYMBOL_ENTRY, width, ROLE_ENTRY,
            (Origin){.what = origin_of(entry)->what, .entity = origin_of(entry)->entity});
    g_autoptr(GHashTable) known = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Kept kept = kept_bits(symbol, next.term, known);
    Value free = value_symbol(maker, SYMBOL_OPAQUE, width, first.flow ? ROLE_PROTECTION : ROLE_NONE,
                              (Origin){.what = origin_of(symbol)->what,
                                       .may_hide_test = width <= 8,
                                       .is_of_loop = true,
                                       .entity = next.flow ? cause_of(next.term) : NULL});
    first.is_address = false;

    Value may_stay =
        value_binary(maker, IR_OR, false, value_plain(term_constant(kept.ones, width)), free);
    Value may_come =
        value_binary(maker, IR_AND, false, free, value_plain(term_constant(~kept.zeros, width)));
    Value later = value_binary(maker, IR_OR, false,
                               value_binary(maker, IR_AND, false, first, may_stay), may_come);
    /* A bit that the body always sets or clears is known from the second iteration on. */
    later = value_binary(maker, IR_AND, false, later,
                         value_plain(term_constant(~next.term->zeros, width)));
    return value_binary(maker, IR_OR, false, repeat_settings(maker, later, next),
                        value_plain(term_constant(next.term->ones, width)));
}

Value widen_whole(const Maker *maker, Value widened, Term *is_first, Value first, Value next)
{
    return value_choose(maker, is_first, first, later_value(maker, widened, is_first, first, next));
}

void widen_define(Value widened, Value whole)
{
    widened.term->symbol->definition = whole.term;
    if (widened.flow)
        widened.flow->a = whole;
}

void widen_end(const Maker *maker, Value widened, Term *is_first, Value first, Value next)
{
    if (next.term != widened.term && next.term != first.term)
        pointer_escapes(next.term);
    widen_define(widened, widen_whole(maker, widened, is_first, first, next));
}
