/*
 * Terms against plain arithmetic. Each sample is a term together with its true value for every
 * value of two small symbols. Known bits and BDDs may allow more than the truth, but never less.
 */
#include "bits/bits.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { SYMBOL_BITS = 3, INPUTS = 1 << 2 * SYMBOL_BITS, ROUNDS = 300 };

static const unsigned WIDTHS[] = {1, 2, 3, 4, 8, 12, 32, 64};
static const IrOp BINARY[] = {IR_ADD, IR_SUB, IR_MUL, IR_DIV, IR_REM, IR_AND,
                              IR_OR,  IR_XOR, IR_SHL, IR_SHR, IR_EQ,  IR_LT};

typedef struct {
    Term *term;
    uint64_t values[INPUTS];
    uint64_t undefined; /* one bit for each input for which C gives no value */
} Sample;

static GRand *dice;
static Sample symbols[2];

static unsigned below(size_t limit)
{
    return (unsigned)g_rand_int_range(dice, 0, (int)limit);
}

static unsigned any_width(void)
{
    return WIDTHS[below(G_N_ELEMENTS(WIDTHS))];
}

static __int128 as_number(uint64_t value, bool is_signed, unsigned width)
{
    return is_signed && value >> (width - 1) ? (__int128)value - ((__int128)1 << width) : value;
}

static bool is_defined(IrOp op, __int128 a, __int128 b, unsigned width)
{
    if (op == IR_SHL || op == IR_SHR)
        return b >= 0 && b < width;
    return (op != IR_DIV && op != IR_REM) ||
           (b && !(b == -1 && a == -((__int128)1 << (width - 1))));
}

/* Not ir_fold(), which is under test too. */
static uint64_t calculate(IrOp op, __int128 a, __int128 b)
{
    switch (op) {
    case IR_ADD:
        return (uint64_t)(a + b);
    case IR_SUB:
        return (uint64_t)(a - b);
    case IR_MUL:
        return (uint64_t)a * (uint64_t)b;
    case IR_DIV:
        return (uint64_t)(a / b);
    case IR_REM:
        return (uint64_t)(a % b);
    case IR_AND:
        return (uint64_t)(a & b);
    case IR_OR:
        return (uint64_t)(a | b);
    case IR_XOR:
        return (uint64_t)(a ^ b);
    case IR_SHL:
        return (uint64_t)a << b;
    case IR_SHR:
        return (uint64_t)(a >> b);
    case IR_EQ:
        return a == b;
    default:
        return a < b;
    }
}

static Sample binary(IrOp op, bool is_signed, Sample a, Sample b)
{
    unsigned width = a.term->width;
    Sample result = {term_binary(op, is_signed, a.term, b.term), {0}, a.undefined | b.undefined};
    assert_int_equal(result.term->width, op == IR_EQ || op == IR_LT ? 1 : width);
    for (unsigned i = 0; i < INPUTS; i++) {
        __int128 x = as_number(a.values[i], is_signed, width),
                 y = as_number(b.values[i], is_signed, width);
        if (is_defined(op, x, y, width))
            result.values[i] = calculate(op, x, y) & low_bits(result.term->width);
        else
            result.undefined |= UINT64_C(1) << i;
    }
    return result;
}

static Sample invert(Sample a)
{
    for (unsigned i = 0; i < INPUTS; i++)
        a.values[i] ^= low_bits(a.term->width);
    a.term = term_not(a.term);
    return a;
}

static Sample resize(Sample a, bool is_signed, unsigned width)
{
    for (unsigned i = 0; i < INPUTS; i++)
        a.values[i] = (uint64_t)as_number(a.values[i], is_signed, a.term->width) & low_bits(width);
    a.term = term_resize(a.term, is_signed, width);
    assert_int_equal(a.term->width, width);
    return a;
}

static Sample choose(Sample condition, Sample a, Sample b)
{
    for (unsigned i = 0; i < INPUTS; i++)
        a.values[i] = condition.values[i] ? a.values[i] : b.values[i];
    a.term = term_choose(condition.term, a.term, b.term);
    a.undefined |= condition.undefined | b.undefined;
    return a;
}

static Sample any_constant(unsigned width)
{
    uint64_t noise = (uint64_t)g_rand_int(dice) << 32;
    noise |= g_rand_int(dice);
    unsigned small = below(width + 1), bit = below(width);
    const uint64_t kinds[] = {small, -(uint64_t)small, UINT64_C(1) << bit, noise};
    uint64_t value = kinds[below(G_N_ELEMENTS(kinds))] & low_bits(width);
    Sample sample = {.term = term_constant(value, width)};
    for (unsigned i = 0; i < INPUTS; i++)
        sample.values[i] = value;
    return sample;
}

/* A constant, or a symbol of which some bits may be forced. */
static Sample operand(unsigned width)
{
    if (!below(4))
        return any_constant(width);
    Sample sample = symbols[below(2)];
    sample = resize(sample, below(2), width);
    if (!below(3))
        sample = binary(IR_AND, false, sample, any_constant(width));
    return below(3) ? sample : binary(IR_OR, false, sample, any_constant(width));
}

static Sample expression(unsigned width, unsigned depth)
{
    if (!depth)
        return operand(width);
    unsigned kind = below(8), inner = kind < 2 ? any_width() : width;
    bool is_signed = below(2);
    Sample a = expression(inner, depth - 1);
    if (kind == 0 || kind == 2)
        return resize(kind ? invert(a) : a, is_signed, width);
    Sample b = below(8) ? expression(inner, below(depth)) : a;
    if (kind == 3)
        return choose(expression(1, depth - 1), a, b);
    a = binary(BINARY[below(G_N_ELEMENTS(BINARY))], is_signed, a, b);
    return resize(a, below(2), width);
}

typedef struct {
    const Sample *sample;
    unsigned excluded; /* true bits that a BDD rules out */
    unsigned open;     /* bits that still depend on an atom when the symbols are given */
} Comparison;

static BDD assignment(unsigned input)
{
    BDD cube = bddtrue;
    for (unsigned i = 0; i < 2 * SYMBOL_BITS; i++) {
        BDD atom = bit_of(symbols[i / SYMBOL_BITS].term, i % SYMBOL_BITS);
        cube = bdd_and(cube, input >> i & 1 ? atom : bdd_not(atom));
    }
    return cube;
}

static void compare_bits(void *data)
{
    Comparison *comparison = data;
    const Sample *sample = comparison->sample;
    comparison->excluded = comparison->open = 0;
    for (unsigned input = 0; input < INPUTS; input++) {
        if (has_bit(sample->undefined, input))
            continue;
        BDD cube = assignment(input), together = bddtrue;
        for (unsigned bit = 0; bit < sample->term->width; bit++) {
            BDD function = bdd_restrict(bit_of(sample->term, bit), cube);
            comparison->open += function != bddtrue && function != bddfalse;
            /* One value of the atoms must give all the bits at once. */
            together = bdd_and(together,
                               has_bit(sample->values[input], bit) ? function : bdd_not(function));
        }
        comparison->excluded += together == bddfalse;
    }
}

/* Returns whether the BDDs were exact. */
static bool verify(Sample sample)
{
    for (unsigned i = 0; i < INPUTS; i++) {
        if (has_bit(sample.undefined, i))
            continue;
        assert_int_equal(sample.term->ones & ~sample.values[i], 0);
        assert_int_equal(sample.term->zeros & sample.values[i], 0);
    }
    Comparison comparison = {.sample = &sample};
    bits_clear();
    assert_true(bits_run(compare_bits, &comparison));
    assert_int_equal(comparison.excluded, 0);
    return !comparison.open;
}

static int set_up(G_GNUC_UNUSED void **state)
{
    dice = g_rand_new_with_seed(1);
    for (unsigned which = 0; which < 2; which++) {
        symbols[which].term = term_symbol((Symbol){.class = SYMBOL_CHOICE}, SYMBOL_BITS);
        for (unsigned i = 0; i < INPUTS; i++)
            symbols[which].values[i] = i >> which * SYMBOL_BITS & low_bits(SYMBOL_BITS);
    }
    return 0;
}

static int tear_down(G_GNUC_UNUSED void **state)
{
    bits_clear();
    terms_clear();
    g_rand_free(dice);
    return 0;
}

static void binary_operations_are_exact_on_few_bits(G_GNUC_UNUSED void **state)
{
    for (size_t op = 0; op < G_N_ELEMENTS(BINARY); op++) {
        for (unsigned round = 0; round < ROUNDS; round++) {
            unsigned width = 1 + below(4);
            Sample a = operand(width), b = operand(width);
            assert_true(verify(binary(BINARY[op], round % 2, a, b)));
        }
    }
}

static void binary_operations_allow_the_truth_at_any_width(G_GNUC_UNUSED void **state)
{
    for (size_t op = 0; op < G_N_ELEMENTS(BINARY); op++) {
        for (unsigned round = 0; round < ROUNDS; round++) {
            unsigned width = any_width();
            Sample a = operand(width), b = operand(width);
            verify(binary(BINARY[op], round % 2, a, b));
        }
    }
}

static void not_resize_and_choose_are_exact(G_GNUC_UNUSED void **state)
{
    for (unsigned round = 0; round < ROUNDS; round++) {
        unsigned width = any_width();
        Sample a = operand(width), b = operand(width), condition = operand(1);
        Sample resized = resize(a, round & 1, any_width());
        assert_true(verify(invert(a)));
        assert_true(verify(resized));
        assert_true(verify(resize(resized, round & 2, any_width())));
        assert_true(verify(choose(condition, a, b)));
        assert_true(verify(choose(invert(condition), a, b)));
    }
}

static void nested_terms_allow_the_truth_and_are_mostly_exact(G_GNUC_UNUSED void **state)
{
    unsigned exact = 0, count = 20 * ROUNDS;
    for (unsigned round = 0; round < count; round++)
        exact += verify(expression(any_width(), 2 + round % 3));
    assert_in_range(exact, count * 3 / 4, count);
}

static void equal_expressions_are_one_term(G_GNUC_UNUSED void **state)
{
    Term *a = symbols[0].term, *b = symbols[1].term;
    assert_ptr_equal(term_binary(IR_ADD, false, a, b), term_binary(IR_ADD, true, a, b));
    assert_ptr_equal(term_not(term_not(a)), a);
    assert_ptr_not_equal(term_binary(IR_LT, false, a, b), term_binary(IR_LT, true, a, b));
}

static void use_endless_atoms(G_GNUC_UNUSED void *data)
{
    for (unsigned i = 0; i < 1 << 20; i++)
        bit_of(term_symbol((Symbol){.class = SYMBOL_CHOICE}, 1), 0);
}

/* In this order of the atoms, the equality of two words takes 2^64 nodes. */
static void use_endless_nodes(G_GNUC_UNUSED void *data)
{
    BDD bits[128], equal = bddtrue;
    for (size_t i = 0; i < G_N_ELEMENTS(bits); i++)
        bits[i] = bit_of(term_symbol((Symbol){.class = SYMBOL_CHOICE}, 1), 0);
    for (size_t i = 0; i < 64; i++)
        equal = bdd_and(equal, bdd_biimp(bits[i], bits[i + 64]));
}

static void exhaustion_is_reported_and_leaves_no_damage(G_GNUC_UNUSED void **state)
{
    assert_false(bits_run(use_endless_atoms, NULL));
    assert_true(verify(binary(IR_ADD, false, symbols[0], symbols[1])));
    assert_false(bits_run(use_endless_nodes, NULL));
    assert_true(verify(binary(IR_MUL, false, symbols[0], symbols[1])));
}

#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(binary_operations_are_exact_on_few_bits),
                                       TEST(binary_operations_allow_the_truth_at_any_width),
                                       TEST(not_resize_and_choose_are_exact),
                                       TEST(nested_terms_allow_the_truth_and_are_mostly_exact),
                                       TEST(equal_expressions_are_one_term),
                                       TEST(exhaustion_is_reported_and_leaves_no_damage)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
