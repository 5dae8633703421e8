#include "eval/value.h"

static uint64_t lost_of(Value value)
{
    return value.flow ? value.flow->lost : 0;
}

/* The bits that an AND lets through, or would if the mask were wide enough. */
static uint64_t passed_by(Value mask)
{
    return sign_extend(term_possible_bits(mask.term), mask.term->width) | lost_of(mask);
}

static uint64_t still_lost(uint8_t op, Value a, Value b)
{
    if (op == IR_AND)
        return (lost_of(a) & passed_by(b)) | (lost_of(b) & passed_by(a));
    if (op == IR_OR || op == IR_XOR || op == IR_ADD)
        return (lost_of(a) & ~term_possible_bits(b.term)) |
               (lost_of(b) & ~term_possible_bits(a.term));
    return op >= IR_NOT ? lost_of(a) | lost_of(b) : 0;
}

static Value with_flow(const Maker *maker, Term *term, uint8_t op, Value a, Value b)
{
    static const Flow NONE = {0};
    const Flow *left = a.flow ? a.flow : &NONE, *right = b.flow ? b.flow : &NONE;
    bool in_helper = op == FLOW_RETURN && maker->point.invocation->function->traits & TRAIT_HELPER;
    return (Value){term,
                   ARENA_NEW(maker->arena, Flow, .op = op,
                             .has_entry = left->has_entry || right->has_entry,
                             .has_state = op == FLOW_READ || left->has_state || right->has_state,
                             .has_helper = in_helper || left->has_helper || right->has_helper,
                             .lost = left->lost || right->lost ? still_lost(op, a, b) : 0,
                             .is_truncated = left->is_truncated || right->is_truncated,
                             .loss = left->lost ? left->loss : right->loss, .a = a, .b = b,
                             .term = term, .point = maker->point),
                   false};
}

Value value_constant(const Maker *maker, uint64_t bits, unsigned width, bool is_flags,
                     bool is_marked)
{
    Term *term = term_constant(bits, width);
    if (!is_flags)
        return value_plain(term);
    Value value = with_flow(maker, term, IR_CONST, (Value){0}, (Value){0});
    value.flow->aliased = is_marked ? term : NULL;
    return value;
}

Value value_symbol(const Maker *maker, SymbolClass class, unsigned width, Role role, Origin origin)
{
    Origin *owner = terms_alloc(sizeof origin);
    *owner = origin;
    if (maker->point.invocation) {
        const Entity *function = owner->owner = maker->point.invocation->function;
        owner->position =
            maker->point.instr ? maker->point.instr->position : function->body->position;
    }
    Term *term = term_symbol((Symbol){.class = class,
                                      .holds_flags = is_flag_role(role),
                                      .is_parameter = origin.is_passed && role == ROLE_NONE,
                                      .is_doubt = origin.doubt,
                                      .owner = owner},
                             width);
    if (!is_flag_role(role))
        return (Value){term, NULL, role == ROLE_ADDRESS};
    Value value = with_flow(maker, term, FLOW_SOURCE, (Value){0}, (Value){0});
    value.flow->has_entry = class == SYMBOL_ENTRY;
    return value;
}

Value value_pass(const Maker *maker, uint8_t step, Value a, const Entity *entity)
{
    if (!a.flow)
        return a;
    Value value = with_flow(maker, a.term, step, a, (Value){0});
    value.flow->entity = entity;
    return value;
}

Value value_as(const Maker *maker, Value a, Role role)
{
    const Environment *environment = maker->environment;
    if (role == ROLE_ADDRESS && !a.flow && !term_is_constant(a.term))
        a.is_address = true;
    if (!is_flag_role(role) || a.is_address)
        return a;
    if (environment->alias_value && term_is(a.term, environment->alias_value) &&
        role == ROLE_PROTECTION && !(a.flow && a.flow->aliased)) {
        Value named = a.flow ? value_pass(maker, FLOW_SAME, a, NULL)
                             : with_flow(maker, a.term, FLOW_SOURCE, (Value){0}, (Value){0});
        named.flow->aliased = term_mask(a.term, environment->alias_mask);
        return named;
    }
    return a.flow ? a : with_flow(maker, a.term, FLOW_SOURCE, (Value){0}, (Value){0});
}

/* A large number that is aligned as a frame is, and does not come from flags. */
static bool looks_like_frame(const Environment *environment, const Term *term)
{
    enum { MANY_BITS = 10 };
    return environment->frame_mask && !term->holds_flags &&
           !(~term->zeros & low_bits(lowest_bit(environment->frame_mask))) &&
           __builtin_popcountll(term_unknown_bits(term) & environment->frame_mask) >= MANY_BITS;
}

/* Sums of plain numbers are addresses, unless a constant brings in bits that no frame has, or the
 * callers may. */
static bool makes_address(const Environment *environment, IrOp op, Value a, Value b)
{
    if (op == IR_EQ || op == IR_LT || op == IR_SHR || op == IR_DIV)
        return false;
    if (op == IR_OR || op == IR_XOR)
        return a.is_address && b.is_address;
    uint64_t small = low_bits(lowest_bit(environment->frame_mask));
    bool computes = op <= IR_MUL && !((a.term->ones | b.term->ones) & small);
    bool is_for_callers = (!a.is_address && a.term->has_parameter && ~a.term->zeros & small) ||
                          (!b.is_address && b.term->has_parameter && ~b.term->zeros & small);
    if (is_for_callers && op <= IR_SUB)
        return false;
    return a.is_address || b.is_address || computes;
}

/* An address that is joined with flags is assumed to be aligned, and not to overflow the frame. */
static Term *join_frame(const Environment *environment, IrOp op, Value flags, Value other)
{
    uint64_t frame = environment->frame_mask;
    Term *address = other.is_address ? term_mask(other.term, frame) : other.term;
    Term *result = term_binary(op, false, flags.term, address);
    bool within_frame =
        (address->zeros | frame) == (address->zeros | frame | low_bits(address->width));
    if (op == IR_OR || !within_frame || !(~flags.term->zeros & frame & low_bits(flags.term->width)))
        return result;
    return term_or(term_mask(flags.term, ~frame), term_mask(result, frame));
}

Value value_binary(const Maker *maker, IrOp op, bool is_signed, Value a, Value b)
{
    const Environment *environment = maker->environment;
    bool joins = environment->frame_mask && (op == IR_OR || op == IR_ADD || op == IR_SUB);
    Term *term = NULL;
    if (joins && a.flow && (!b.flow || op != IR_OR))
        term = join_frame(environment, op, a, b);
    else if (joins && b.flow && !a.flow && op != IR_SUB)
        term = join_frame(environment, op, b, a);
    else
        term = term_binary(op, is_signed, a.term, b.term);
    if (op == IR_EQ || op == IR_LT)
        return value_plain(term);
    if (op <= IR_SHL && looks_like_frame(environment, term))
        return (Value){term, NULL, true};
    if (!a.flow && !b.flow)
        return (Value){term, NULL, !term_is_constant(term) && makes_address(environment, op, a, b)};
    if (op == IR_OR || op == IR_ADD) {
        a.term = a.is_address ? term_mask(a.term, environment->frame_mask) : a.term;
        b.term = b.is_address ? term_mask(b.term, environment->frame_mask) : b.term;
    }
    return with_flow(maker, term, (uint8_t)op, a, b);
}

Value value_not(const Maker *maker, Value a)
{
    Term *term = term_not(a.term);
    return a.flow ? with_flow(maker, term, IR_NOT, a, (Value){0}) : value_plain(term);
}

Value value_resize(const Maker *maker, Value a, bool is_signed, unsigned width)
{
    Term *term = term_resize(a.term, is_signed, width);
    if (a.flow && term != a.term)
        return with_flow(maker, term, IR_RESIZE, a, (Value){0});
    a.term = term;
    return a;
}

Value value_choose(const Maker *maker, Term *condition, Value a, Value b)
{
    if (term_is_constant(condition) || (a.term == b.term && a.flow == b.flow))
        return condition->ones ? a : b;
    Term *term = term_choose(condition, a.term, b.term);
    if (!a.flow && !b.flow)
        return (Value){term, NULL,
                       (a.is_address || term_is(a.term, 0)) &&
                           (b.is_address || term_is(b.term, 0))};
    Value value = with_flow(maker, term, FLOW_CHOOSE, a, b);
    value.flow->condition = condition;
    return value;
}

static Value shifted(const Maker *maker, IrOp op, Value value, unsigned count)
{
    return count ? value_binary(maker, op, false, value,
                                value_plain(term_constant(count, value.term->width)))
                 : value;
}

Value value_extract(const Maker *maker, Value whole, unsigned offset, unsigned width)
{
    return value_resize(maker, shifted(maker, IR_SHR, whole, offset), false, width);
}

Value value_insert(const Maker *maker, Value whole, unsigned offset, Value part)
{
    unsigned width = whole.term->width;
    if (part.term->width == width)
        return part;
    Value keep = value_plain(term_constant(~(low_bits(part.term->width) << offset), width));
    whole.is_address = part.is_address = false;
    return value_binary(maker, IR_OR, false, value_binary(maker, IR_AND, false, whole, keep),
                        shifted(maker, IR_SHL, value_resize(maker, part, false, width), offset));
}
