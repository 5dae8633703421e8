#include "bits/bits.h"

#include "base/arena.h"
#include "base/budgets.h"

#include <setjmp.h>

enum {
    OPERATION_CACHE = 1 << 16,
    ENUM_BITS = 3, /* keeps `x == 1` and `x == 2` apart for any x */
};

/*
 * Nodes are never referenced. A full table ends the attempt instead of being collected, and
 * then everything is dropped at once. That also keeps BuDDy from answering "false" when full.
 */
static jmp_buf *escape;
static Arena arena;
static uint32_t epoch = 1;
static Atom atoms[MAX_BDD_ATOMS];
static int atom_count;
static uint32_t last_fact; /* the newest term that is no question */
static GArray *support;
static unsigned overflows, allowed_overflows = UINT_MAX;

static void on_error(G_GNUC_UNUSED int code)
{
    longjmp(*escape, 1);
}

static void on_collection(int before, G_GNUC_UNUSED bddGbcStat *statistics)
{
    if (before && escape && over_budget(BUDGET_BDD_NODES, UINT64_MAX))
        longjmp(*escape, 1);
}

static void forget(void)
{
    arena_clear(&arena);
    epoch++;
    atom_count = 0;
}

void bits_begin_questions(void)
{
    last_fact = terms_newest();
}

void bits_clear(void)
{
    forget();
}

void bits_isolate(void (*work)(void *data), void *data)
{
    /* The atoms are numbered anew, so nodes that are left over change nothing but the room. */
    forget();
    if (bdd_isrunning() && bdd_getnodenum() > MAX_BDD_NODES / 2)
        bdd_gbc();
    overflows = 0;
    allowed_overflows = 1;
    work(data);
    if (overflows) {
        overflows = 0;
        allowed_overflows = MAX_BDD_OVERFLOWS;
        work(data);
    }
    allowed_overflows = UINT_MAX;
}

static bool attempt(void (*work)(void *data), void *data)
{
    jmp_buf here;
    const uint32_t facts = last_fact;
    escape = &here;
    if (setjmp(here)) {
        escape = NULL;
        last_fact = facts;
        overflows++;
        forget();
        bdd_clear_error();
        bdd_gbc();
        return false;
    }
    work(data);
    escape = NULL;
    return true;
}

bool bits_run(void (*work)(void *data), void *data)
{
    if (!bdd_isrunning()) {
        bdd_init(MAX_BDD_NODES, OPERATION_CACHE);
        bdd_setvarnum(MAX_BDD_ATOMS);
        bdd_error_hook(on_error);
        bdd_gbc_hook(on_collection);
        support = g_array_new(false, false, sizeof(int));
    }
    /* The second attempt starts from an empty table. */
    for (int tries = 0; tries < 2 && overflows < allowed_overflows; tries++)
        if (attempt(work, data))
            return true;
    over_budget(BUDGET_BDD_OVERFLOWS, overflows + 1);
    return false;
}

static BDD new_atom(Term *term, unsigned bit)
{
    if (over_budget(BUDGET_BDD_ATOMS, (unsigned)atom_count + 1))
        on_error(0);
    atoms[atom_count] = (Atom){.term = term, .bit = bit};
    return bdd_ithvar(atom_count++);
}

static BDD cut(Term *term, unsigned bit)
{
    BDD atom = new_atom(term, bit);
    atoms[atom_count - 1].is_cut = true;
    return atom;
}

static bool is_too_large(BDD function, Budget budget)
{
    return over_budget(budget, (unsigned)bdd_nodecount(function));
}

static Budget room_for(const Term *term)
{
    if (term->id > last_fact)
        return BUDGET_QUESTION_NODES;
    bool is_number =
        term->width > CHAR_BIT && term->width < 64 && !term->holds_flags && !term->has_constant;
    if (term->width > 1 && term->holds_flags)
        return BUDGET_FLAG_NODES;
    return is_number ? BUDGET_NUMBER_NODES : BUDGET_CONDITION_NODES;
}

const Atom *bits_atom(int variable)
{
    return &atoms[variable];
}

const GArray *bits_support(BDD function)
{
    g_array_set_size(support, 0);
    for (BDD rest = bdd_support(function); rest > bddtrue; rest = bdd_high(rest)) {
        int variable = bdd_var(rest);
        g_array_append_val(support, variable);
    }
    return support;
}

bool bits_hold(BDD function, BDD assignment)
{
    BDD rest = bdd_restrict(function, assignment);
    while (rest > bddtrue)
        rest = bdd_low(rest);
    return rest == bddtrue;
}

static bool is_literal(BDD function)
{
    return function <= bddtrue || (bdd_low(function) <= bddtrue && bdd_high(function) <= bddtrue);
}

BDD *bits_note(Term *condition, BitsNote which)
{
    return &condition->bits[1 + which];
}

static BDD symbol_bit(Term *term, unsigned bit)
{
    if (term->symbol->definition)
        return bit_of(term->symbol->definition, bit);
    if (!term->holds_flags)
        return new_atom(term, bit);
    /* Tests of whole entries stay small only if each entry's atoms lie together. */
    for (unsigned i = 0; i < term->width; i++)
        if (term->bits[i] == UNSET && (i == bit || !has_bit(terms_frame(), i)))
            term->bits[i] = new_atom(term, i);
    return term->bits[bit];
}

static BDD sum_bit(Term *term, unsigned bit)
{
    bool subtracts = term->op == IR_SUB;
    BDD carry = subtracts ? bddtrue : bddfalse;
    for (unsigned i = 0;; i++) {
        /* Where one side is zero and nothing is carried, the other's bit need not be made. */
        if (i < bit && !subtracts && carry == bddfalse &&
            has_bit(term->a->zeros | term->b->zeros, i))
            continue;
        BDD a = bit_of(term->a, i), b = bit_of(term->b, i);
        b = subtracts ? bdd_not(b) : b;
        if (i == bit)
            return bdd_xor(bdd_xor(a, b), carry);
        carry = bdd_ite(carry, bdd_or(a, b), bdd_and(a, b));
        if (is_too_large(carry, BUDGET_CARRY_NODES))
            return new_atom(term, bit);
    }
}

static Term *with_operand(const Term *term, bool second, Term *operand)
{
    return term_binary(term->op, term->is_signed, second ? term->a : operand,
                       second ? operand : term->b);
}

/* The same operation on each case of an operand that is a choice among constants. */
static Term *distribute(const Term *term, bool second)
{
    Term *operand = second ? term->b : term->a;
    Term *choice = operand->op == IR_RESIZE ? operand->a : operand;
    if (choice->symbol && choice->symbol->definition)
        choice = choice->symbol->definition;
    if (choice->op != TERM_CHOOSE || !choice->has_constant)
        return NULL;
    return term_choose(
        choice->c,
        with_operand(term, second, term_resize(choice->a, operand->is_signed, operand->width)),
        with_operand(term, second, term_resize(choice->b, operand->is_signed, operand->width)));
}

/* Likewise, on each value of one of the few unknown bits of an operand. */
static Term *split(const Term *term, bool second)
{
    Term *operand = second ? term->b : term->a;
    uint64_t unknown = term_unknown_bits(operand), bit = unknown & -unknown;
    if (!unknown || __builtin_popcountll(unknown) > MAX_SPLIT_BITS)
        return NULL;
    return term_choose(
        term_bit(operand, lowest_bit(bit)),
        with_operand(term, second, term_or(operand, term_constant(bit, operand->width))),
        with_operand(term, second, term_mask(operand, ~bit)));
}

static BDD bit_by_cases(Term *term, unsigned bit)
{
    Term *cases = NULL;
    if ((cases = distribute(term, true)) || (cases = split(term, true)) ||
        (cases = distribute(term, false)) || (cases = split(term, false)))
        return bit_of(cases, bit);
    return new_atom(term, bit);
}

static BDD shift_bit(Term *term, unsigned bit)
{
    if (!term_is_constant(term->b))
        return bit_by_cases(term, bit);
    if (term->b->ones >= term->width)
        return new_atom(term, bit);
    unsigned count = (unsigned)term->b->ones;
    return bit_of(term->a, term->op == IR_SHL ? bit - count : MIN(bit + count, term->width - 1U));
}

static BDD equal_bits(Term *term, uint64_t positions)
{
    BDD equal = bddtrue;
    for (; positions && equal != bddfalse; positions &= positions - 1) {
        unsigned i = lowest_bit(positions);
        BDD same = bdd_biimp(bit_of(term->a, i), bit_of(term->b, i)), more = bdd_and(equal, same);
        if (!is_literal(same) && is_too_large(more, room_for(term)))
            return bdd_and(equal, cut(term, 0));
        equal = more;
    }
    return equal;
}

/* Exact in the given positions; the rest is a comparison of its own. */
static BDD equal_in_parts(Term *term, uint64_t positions)
{
    uint64_t rest = (term_unknown_bits(term->a) | term_unknown_bits(term->b)) & ~positions;
    BDD exact = equal_bits(term, positions);
    return bdd_and(
        exact,
        bit_of(term_binary(IR_EQ, false, term_mask(term->a, rest), term_mask(term->b, rest)), 0));
}

static BDD less_bits(Term *term)
{
    BDD less = bddfalse;
    for (unsigned i = 0; i < term->a->width; i++) {
        BDD a = bit_of(term->a, i), b = bit_of(term->b, i);
        bool is_sign = term->is_signed && i + 1 == term->a->width;
        less = bdd_ite(bdd_xor(a, b), is_sign ? a : b, less);
    }
    return less;
}

/* As long as nothing unseen has happened, it comes out as the same test does elsewhere. */
static BDD doubtful_comparison(Term *term)
{
    BDD undoubted = bit_of(term_undoubted(term), 0), doubt = new_atom(term, 0);
    atoms[atom_count - 1].is_doubt = true;
    return bdd_ite(doubt, new_atom(term, 0), undoubted);
}

static BDD comparison(Term *term)
{
    Term *a = term->a, *b = term->b, *cases = NULL;
    uint64_t unknown = term_unknown_bits(a) | term_unknown_bits(b);
    if (__builtin_popcountll(unknown) <= MAX_COMPARED_BITS)
        return term->op == IR_EQ ? equal_bits(term, unknown) : less_bits(term);
    bool are_flags =
        a->holds_flags || b->holds_flags ||
        (a->width == 64 && __builtin_popcountll(unknown & terms_frame()) <= MAX_SPLIT_BITS);
    if (term->op == IR_EQ && are_flags && unknown & ~terms_frame())
        return equal_in_parts(term, unknown & ~terms_frame());
    if ((term_is_constant(b) && (cases = distribute(term, false))) ||
        (term_is_constant(a) && (cases = distribute(term, true))))
        return bit_of(cases, 0);
    if (term->op == IR_EQ && a->op == IR_AND && a->a->has_constant && term_is_constant(a->b) &&
        term_is_constant(b))
        return equal_bits(term, unknown);
    if (term->op == IR_LT && term->is_signed && term_is(b, 0))
        return bit_of(a, a->width - 1U);
    uint64_t low = unknown & low_bits(ENUM_BITS);
    if (term->op == IR_EQ && term_is_constant(b) && low && a->width <= 32 && a->op != IR_ADD)
        return equal_in_parts(term, low);
    return term->has_doubt ? doubtful_comparison(term) : new_atom(term, 0);
}

/* Which of two sets of flags is taken matters less than that all bits agree about it. So a large
 * condition, such as a page-table walk's, is one atom. */
static BDD selector(Term *choice)
{
    Term *condition = choice->c;
    BDD exact = bit_of(condition, 0);
    if (!choice->holds_flags || choice->width == 1 || exact <= bddtrue)
        return exact;
    BDD *kept = bits_note(condition, NOTE_SELECTOR);
    if (*kept == UNSET)
        *kept = is_too_large(exact, BUDGET_SELECTOR_NODES) ? cut(condition, 0) : exact;
    return *kept;
}

static BDD compute(Term *term, unsigned bit)
{
    BDD first = UNSET;
    switch (term->op) {
    case TERM_SYMBOL:
        return symbol_bit(term, bit);
    case TERM_CHOOSE:
        /* Most bits are the same in both arms, and then the condition is not needed. */
        first = bit_of(term->a, bit);
        BDD second = bit_of(term->b, bit);
        return first == second ? first : bdd_ite(selector(term), first, second);
    case IR_NOT:
        return bdd_not(bit_of(term->a, bit));
    case IR_RESIZE:
        return bit_of(term->a, MIN(bit, term->a->width - 1U));
    case IR_AND:
        first = bit_of(term->a, bit);
        return first == bddfalse ? first : bdd_and(first, bit_of(term->b, bit));
    case IR_OR:
        first = bit_of(term->a, bit);
        return first == bddtrue ? first : bdd_or(first, bit_of(term->b, bit));
    case IR_XOR:
        first = bit_of(term->a, bit);
        return bdd_xor(first, bit_of(term->b, bit));
    case IR_ADD:
    case IR_SUB:
        return sum_bit(term, bit);
    case IR_SHL:
    case IR_SHR:
        return shift_bit(term, bit);
    case IR_EQ:
    case IR_LT:
        return comparison(term);
    default:
        return bit_by_cases(term, bit);
    }
}

/* Terms that arise while a fact is taken apart are no questions either. */
static BDD compute_within_limit(Term *term, unsigned bit)
{
    uint32_t outer = last_fact;
    last_fact = term->id <= last_fact ? UINT32_MAX : last_fact;
    BDD function = compute(term, bit);
    last_fact = outer;
    return function;
}

BDD bit_of(Term *term, unsigned bit)
{
    if (!has_bit(term_unknown_bits(term), bit))
        return has_bit(term->ones, bit) ? bddtrue : bddfalse;
    if (term->bits_epoch != epoch) {
        term->bits_epoch = epoch;
        unsigned count = term->width == 1 ? 1 + NOTE_COUNT : term->width;
        term->bits = ARENA_ARRAY(&arena, int, count);
        for (unsigned i = 0; i < count; i++)
            term->bits[i] = UNSET;
    }
    if (term->bits[bit] != UNSET)
        return term->bits[bit];
    BDD function = compute_within_limit(term, bit);
    bool can_grow = !is_literal(function) && term->b && term->op != IR_SHL && term->op != IR_SHR;
    if (can_grow && is_too_large(function, room_for(term)))
        function = cut(term, bit);
    return term->bits[bit] = function;
}
