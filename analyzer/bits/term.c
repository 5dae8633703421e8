#include "bits/term.h"

#include "base/arena.h"

enum { RECENT_BITS = 12 };

static Arena arena;
static GHashTable *constants;
static Term *recent_constants[1 << RECENT_BITS];
static uint32_t next_id;
static uint64_t frame;

static unsigned hash_number(uint64_t value, unsigned width)
{
    return (unsigned)((value * 67 + width) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

static unsigned hash_constant(const void *term)
{
    return hash_number(((const Term *)term)->ones, ((const Term *)term)->width);
}

static gboolean same_constant(const void *left, const void *right)
{
    const Term *x = left, *y = right;
    return x->ones == y->ones && x->width == y->width;
}

void terms_set_frame(uint64_t mask)
{
    frame = mask;
}

uint32_t terms_newest(void)
{
    return next_id;
}

uint64_t terms_frame(void)
{
    return frame;
}

void terms_clear(void)
{
    frame = 0;
    g_clear_pointer(&constants, g_hash_table_unref);
    memset((void *)recent_constants, 0, sizeof recent_constants);
    arena_clear(&arena);
}

void *terms_alloc(size_t size)
{
    return arena_alloc(&arena, size);
}

static Term *keep(const Term *model)
{
    Term *term = terms_alloc(sizeof(Term));
    *term = *model;
    term->id = ++next_id;
    if (term->op == TERM_CHOOSE || term->op == IR_ADD || term->op == IR_SUB)
        term->has_object = term->a->has_object || term->b->has_object;
    term->has_parameter =
        (term->a && term->a->has_parameter) || (term->b && term->b->has_parameter);
    term->has_unknown = (term->a && term->a->has_unknown) || (term->b && term->b->has_unknown) ||
                        (term->c && term->c->has_unknown);
    term->has_doubt = (term->a && term->a->has_doubt) || (term->b && term->b->has_doubt) ||
                      (term->c && term->c->has_doubt);
    return term;
}

Term *term_constant(uint64_t value, unsigned width)
{
    value &= low_bits(width);
    Term **recent = &recent_constants[hash_number(value, width) >> (32 - RECENT_BITS)];
    if (*recent && (*recent)->ones == value && (*recent)->width == width)
        return *recent;
    if (!constants)
        constants = g_hash_table_new(hash_constant, same_constant);
    Term model = {.op = IR_CONST,
                  .width = (uint8_t)width,
                  .ones = value,
                  .zeros = ~value & low_bits(width),
                  .has_constant = true};
    if (!(*recent = g_hash_table_lookup(constants, &model)))
        g_hash_table_add(constants, *recent = keep(&model));
    return *recent;
}

static Term *newer(Term *a, Term *b)
{
    return b && !term_is_constant(b) && (term_is_constant(a) || b->id > a->id) ? b : a;
}

/* A term is listed at its newest operand. That list is short and in the processor's cache, and one
 * table of all terms is neither. */
static Term *share(Term *model)
{
    uint64_t all = low_bits(model->width);
    model->ones &= all;
    model->zeros &= all;
    if ((model->ones | model->zeros) == all)
        return term_constant(model->ones, model->width);
    Term *owner = newer(newer(model->a, model->b), model->c), **link = &owner->first_use;
    while (*link && ((*link)->a != model->a || (*link)->b != model->b || (*link)->c != model->c ||
                     (*link)->op != model->op || (*link)->width != model->width ||
                     (*link)->is_signed != model->is_signed))
        link = &(*link)->next_use;
    Term *term = *link ? *link : keep(model);
    *link = term->next_use;
    term->next_use = owner->first_use;
    return owner->first_use = term;
}

Term *term_symbol(Symbol symbol, unsigned width)
{
    Term *term = keep(
        &(Term){.op = TERM_SYMBOL, .width = (uint8_t)width, .holds_flags = symbol.holds_flags});
    term->symbol = terms_alloc(sizeof symbol);
    *term->symbol = symbol;
    term->has_object = symbol.class == SYMBOL_OBJECT;
    term->has_parameter = symbol.is_parameter;
    term->has_doubt = symbol.is_doubt;
    term->has_unknown = symbol.class != SYMBOL_MACHINE;
    return term;
}

Term *term_not(Term *a)
{
    if (a->op == IR_NOT)
        return a->a;
    return share(&(Term){.op = IR_NOT,
                         .width = a->width,
                         .a = a,
                         .ones = a->zeros,
                         .zeros = a->ones,
                         .holds_flags = a->holds_flags});
}

static bool are_opposite(const Term *a, const Term *b)
{
    return (a->op == IR_NOT && a->a == b) || (b->op == IR_NOT && b->a == a);
}

Term *term_resize(Term *a, bool is_signed, unsigned width)
{
    if (a->width == width)
        return a;
    is_signed &= width > a->width && !has_bit(a->zeros, a->width - 1U);
    if (a->op == IR_RESIZE && a->a->width < a->width &&
        (width < a->width || !a->is_signed || is_signed))
        return term_resize(a->a, a->is_signed, width);
    return share(&(Term){.op = IR_RESIZE,
                         .width = (uint8_t)width,
                         .is_signed = is_signed,
                         .a = a,
                         .ones = is_signed ? sign_extend(a->ones, a->width) : a->ones,
                         .zeros = is_signed ? a->zeros : a->zeros | ~low_bits(a->width),
                         .holds_flags = a->holds_flags});
}

Term *term_choose(Term *condition, Term *a, Term *b)
{
    if (term_is_constant(condition) || a == b)
        return condition->ones ? a : b;
    if (condition->op == IR_NOT)
        return term_choose(condition->a, b, a);
    if (term_is(a, 1) && term_is(b, 0))
        return term_resize(condition, false, a->width);
    if (term_is(a, 0) && term_is(b, 1))
        return term_resize(term_not(condition), false, a->width);
    return share(&(Term){.op = TERM_CHOOSE,
                         .width = a->width,
                         .a = a,
                         .b = b,
                         .c = condition,
                         .ones = a->ones & b->ones,
                         .zeros = a->zeros & b->zeros,
                         .holds_flags = a->holds_flags || b->holds_flags,
                         .has_constant = a->has_constant || b->has_constant});
}

/* The least and greatest sums agree on each bit that no unknown bit or carry reaches. */
static void know_sum(Term *sum, uint64_t b_ones, uint64_t b_possible, uint64_t carry)
{
    const Term *a = sum->a;
    uint64_t least = a->ones + b_ones + carry,
             greatest = term_possible_bits(a) + b_possible + carry;
    uint64_t unknown = (least ^ greatest) | term_unknown_bits(a) | (b_ones ^ b_possible);
    sum->ones = least & ~unknown;
    sum->zeros = ~least & ~unknown;
}

static void know_shift(Term *term)
{
    const Term *a = term->a;
    if (!term_is_constant(term->b) || term->b->ones >= term->width)
        return;
    unsigned count = (unsigned)term->b->ones;
    ir_fold(term->op, term->is_signed, term->width, a->ones, count, &term->ones);
    ir_fold(term->op, term->is_signed, term->width, term_possible_bits(a), count, &term->zeros);
    term->zeros = ~term->zeros;
    term->holds_flags = a->holds_flags;
}

static void know_order(Term *term)
{
    const Term *a = term->a, *b = term->b;
    uint64_t sign = term->is_signed ? UINT64_C(1) << (a->width - 1) : 0;
    /* With the sign bit flipped, a signed comparison is an unsigned one. */
    uint64_t a_least = (a->ones & ~sign) | (a->zeros & sign),
             b_least = (b->ones & ~sign) | (b->zeros & sign);
    term->ones = (a_least | term_unknown_bits(a)) < b_least;
    term->zeros = a == b || a_least >= (b_least | term_unknown_bits(b));
}

static void know_bits(Term *term)
{
    const Term *a = term->a, *b = term->b;
    term->holds_flags =
        term->op >= IR_AND && term->op <= IR_XOR && (a->holds_flags || b->holds_flags);
    switch (term->op) {
    case IR_AND:
        term->ones = a->ones & b->ones;
        term->zeros = are_opposite(a, b) ? UINT64_MAX : a->zeros | b->zeros;
        term->holds_flags &= (term_possible_bits(term) & ~frame) != 0;
        break;
    case IR_OR:
        term->ones = are_opposite(a, b) ? UINT64_MAX : a->ones | b->ones;
        term->zeros = a->zeros & b->zeros;
        break;
    case IR_XOR:
        term->ones = (a->ones & b->zeros) | (a->zeros & b->ones);
        term->zeros = a == b ? UINT64_MAX : (a->ones & b->ones) | (a->zeros & b->zeros);
        break;
    case IR_ADD:
        know_sum(term, b->ones, term_possible_bits(b), 0);
        break;
    case IR_SUB:
        know_sum(term, b->zeros, ~b->ones & low_bits(b->width), 1);
        break;
    case IR_MUL:
        term->zeros =
            low_bits(lowest_bit(term_possible_bits(a)) + lowest_bit(term_possible_bits(b)));
        break;
    case IR_SHL:
    case IR_SHR:
        know_shift(term);
        break;
    case IR_EQ:
        term->ones = a == b;
        term->zeros = ((a->ones & b->zeros) | (a->zeros & b->ones)) != 0;
        break;
    case IR_LT:
        know_order(term);
        break;
    default:
        break;
    }
}

static const Term *object_within(const Term *term)
{
    if (term->op == IR_ADD && term_is_constant(term->b))
        term = term->a;
    return term_is_class(term, SYMBOL_OBJECT) ? term : NULL;
}

static Term *simplify_equality(Term *a, Term *b)
{
    if (object_within(a) && a != b && (term_is(b, 0) || object_within(b) == b) &&
        (a == object_within(a) || term_is(b, 0)))
        return term_truth(false);
    if (!term_is_constant(b))
        return NULL;
    if (a->width == 1)
        return b->ones ? a : term_not(a);
    if (a->op == IR_RESIZE && a->a->width < a->width && !a->is_signed &&
        b->ones <= low_bits(a->a->width))
        return term_binary(IR_EQ, false, a->a, term_constant(b->ones, a->a->width));
    if (a->op == IR_ADD && term_is_constant(a->b))
        return term_binary(IR_EQ, false, a->a, term_constant(b->ones - a->b->ones, a->width));
    return NULL;
}

static Term *simplify_by_constant(IrOp op, bool is_signed, Term *a, uint64_t value)
{
    bool is_power = __builtin_popcountll(value) == 1;
    is_signed &= !has_bit(a->zeros, a->width - 1U) || has_bit(value, a->width - 1U);
    if (!value && (op == IR_ADD || op == IR_XOR || op == IR_SHL || op == IR_SHR))
        return a;
    if (op == IR_SUB)
        return term_binary(IR_ADD, false, a, term_constant(-value, a->width));
    if (op == IR_ADD && a->op == IR_ADD && term_is_constant(a->b))
        return term_binary(IR_ADD, false, a->a, term_constant(a->b->ones + value, a->width));
    if (op == IR_AND && a->op == IR_AND && term_is_constant(a->b))
        return term_mask(a->a, a->b->ones & value);
    if (is_power && (op == IR_MUL || (op == IR_DIV && !is_signed)))
        return term_binary(op == IR_MUL ? IR_SHL : IR_SHR, false, a,
                           term_constant(lowest_bit(value), a->width));
    if (is_power && op == IR_REM && !is_signed)
        return term_mask(a, value - 1);
    return NULL;
}

static Term *simplify(IrOp op, bool is_signed, Term *a, Term *b)
{
    if (op == IR_EQ)
        return simplify_equality(a, b);
    if (op == IR_AND && (a == b || !(term_possible_bits(a) & ~b->ones)))
        return a;
    if (op == IR_OR && (a == b || !(term_possible_bits(b) & ~a->ones)))
        return a;
    if (op == IR_SUB && a == b)
        return term_constant(0, a->width);
    return term_is_constant(b) ? simplify_by_constant(op, is_signed, a, b->ones) : NULL;
}

Term *term_binary(IrOp op, bool is_signed, Term *a, Term *b)
{
    unsigned width = op == IR_EQ || op == IR_LT ? 1 : a->width;
    is_signed &= op == IR_DIV || op == IR_REM || op == IR_SHR || op == IR_LT;
    uint64_t folded = 0;
    if (term_is_constant(a) && term_is_constant(b) &&
        ir_fold(op, is_signed, a->width, a->ones, b->ones, &folded))
        return term_constant(folded, width);
    bool commutes =
        op == IR_ADD || op == IR_MUL || op == IR_AND || op == IR_OR || op == IR_XOR || op == IR_EQ;
    if (commutes && !term_is_constant(b) && (term_is_constant(a) || (op == IR_EQ && a->id > b->id)))
        return term_binary(op, is_signed, b, a);
    Term *simpler = simplify(op, is_signed, a, b);
    if (simpler)
        return simpler;
    Term term = {
        .op = (uint8_t)op, .width = (uint8_t)width, .is_signed = is_signed, .a = a, .b = b};
    know_bits(&term);
    return share(&term);
}

static Term *with_operands(const Term *term, Term *a, Term *b)
{
    if (term->op == IR_NOT)
        return term_not(a);
    return term->op == IR_RESIZE ? term_resize(a, term->is_signed, term->width)
                                 : term_binary(term->op, term->is_signed, a, b);
}

static Term *rebuilt_without_doubts(Term *term)
{
    if (term->symbol)
        return term_truth(false);
    if (term->op == TERM_CHOOSE) {
        Term *condition = term_undoubted(term->c);
        return term_is_constant(condition)
                   ? term_undoubted(condition->ones ? term->a : term->b)
                   : term_choose(condition, term_undoubted(term->a), term_undoubted(term->b));
    }
    return with_operands(term, term_undoubted(term->a), term->b ? term_undoubted(term->b) : NULL);
}

Term *term_undoubted(Term *term)
{
    if (term->has_doubt && !term->undoubted)
        term->undoubted = rebuilt_without_doubts(term);
    return term->has_doubt ? term->undoubted : term;
}

static Term *substitute(Term *term, GHashTable *done)
{
    Term *known = g_hash_table_lookup(done, term);
    if (known || !term->a)
        return known ? known : term;
    Term *a = substitute(term->a, done);
    known = term->op == TERM_CHOOSE
                ? term_choose(substitute(term->c, done), a, substitute(term->b, done))
                : with_operands(term, a, term->b ? substitute(term->b, done) : NULL);
    g_hash_table_insert(done, term, known);
    return known;
}

Term *term_substitute(Term *term, const Term *symbol, Term *value)
{
    g_autoptr(GHashTable) done = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(done, (void *)symbol, value);
    return substitute(term, done);
}

Term *term_and(Term *a, Term *b)
{
    return term_binary(IR_AND, false, a, b);
}

Term *term_or(Term *a, Term *b)
{
    return term_binary(IR_OR, false, a, b);
}

Term *term_mask(Term *a, uint64_t mask)
{
    return term_and(a, term_constant(mask, a->width));
}

Term *term_bit(Term *a, unsigned bit)
{
    return term_resize(term_binary(IR_SHR, false, a, term_constant(bit, a->width)), false, 1);
}

Term *term_any(Term *a, uint64_t mask)
{
    return term_not(term_binary(IR_EQ, false, term_mask(a, mask), term_constant(0, a->width)));
}
