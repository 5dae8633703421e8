/* Whether a value holds a frame number as it is or inverted, told by following one bit of it. */
#include "eval/evaluator.h"

/* It lies above the largest page, and within every entry. */
enum { SAMPLE_BIT = 31 };

typedef struct {
    Term *plain, *inverted;
} Sense;

typedef struct {
    const Environment *environment;
    Run *run;
    GHashTable *known;
} Search;

static Sense sense_of(const Search *search, Term *term, unsigned bit);

static Sense fixed(bool is_plain)
{
    return (Sense){term_truth(is_plain), term_truth(false)};
}

static bool is_frame(Sense sense)
{
    return !term_is(sense.plain, 0) || !term_is(sense.inverted, 0);
}

static Sense either(Term *condition, Sense a, Sense b)
{
    return (Sense){term_choose(condition, a.plain, b.plain),
                   term_choose(condition, a.inverted, b.inverted)};
}

static Sense flipped(Sense sense)
{
    return (Sense){sense.inverted, sense.plain};
}

/* An entry that is read is inverted if it is not present, as the rules demand. */
static Sense sense_of_symbol(const Search *search, Term *term, unsigned bit)
{
    if (term->symbol->definition)
        return sense_of(search, term->symbol->definition, bit);
    const Entity *field = term_is_class(term, SYMBOL_ENTRY) ? origin_of(term)->entity : NULL;
    if (!term_is_class(term, SYMBOL_ENTRY) || bit != SAMPLE_BIT ||
        (field && field->traits & TRAIT_PROTECTION))
        return fixed(!term->holds_flags && term->symbol->class >= SYMBOL_OBJECT);
    Term *present = term_any(term, search->environment->present_mask);
    return (Sense){present, term_not(present)};
}

static Sense sense_of_operation(const Search *search, Term *term, unsigned bit)
{
    Sense a = sense_of(search, term->a, bit), b = sense_of(search, term->b, bit);
    switch (term->op) {
    case TERM_CHOOSE:
        return either(term->c, a, b);
    case IR_XOR:
        return is_frame(a) ? either(term_bit(term->b, bit), flipped(a), a)
                           : either(term_bit(term->a, bit), flipped(b), b);
    case IR_OR:
        return (Sense){term_or(a.plain, b.plain), term_or(a.inverted, b.inverted)};
    case IR_AND:
        return is_frame(a) ? either(term_bit(term->b, bit), a, fixed(false))
                           : either(term_bit(term->a, bit), b, fixed(false));
    case IR_ADD:
    case IR_SUB:
        /* What is added to an entry is a distance. */
        return is_frame(a) || term->a->holds_flags ? a : b;
    default:
        return fixed(true);
    }
}

/* A frame's number that the path has found to be zero names no frame. */
static Sense unless_zero(Sense sense, Term *number)
{
    while (number->op == IR_RESIZE && number->a->width < number->width)
        number = number->a;
    sense.plain = term_and(sense.plain, term_any(number, UINT64_MAX));
    return sense;
}

static Sense find_sense(const Search *search, Term *term, unsigned bit)
{
    bool shifts = (term->op == IR_SHL || term->op == IR_SHR) && term_is_constant(term->b);
    /* Shifted down to a frame's number, or inverted on the way there, it is a number like any
     * other. */
    if (bit + lowest_bit(search->environment->frame_mask) == SAMPLE_BIT && term->op != IR_NOT &&
        term->op != TERM_CHOOSE)
        return fixed(true);
    if (term->op == IR_NOT)
        return flipped(bit == SAMPLE_BIT ? sense_of(search, term->a, bit) : fixed(true));
    if (term->op == TERM_SYMBOL)
        return sense_of_symbol(search, term, bit);
    if (term->op == IR_RESIZE)
        return sense_of(search, term->a, bit);
    if (shifts && term->op == IR_SHL)
        return unless_zero(sense_of(search, term->a, bit - (unsigned)term->b->ones), term->a);
    if (shifts)
        return sense_of(search, term->a, bit + (unsigned)term->b->ones);
    return sense_of_operation(search, term, bit);
}

static Sense sense_of(const Search *search, Term *term, unsigned bit)
{
    if (!has_bit(term_unknown_bits(term), bit))
        return fixed(false);
    Key key = {.first = term, .number = bit};
    const Sense *known = g_hash_table_lookup(search->known, &key);
    if (known)
        return *known;
    Sense sense = find_sense(search, term, bit);
    key_insert(search->run, search->known, key,
               ARENA_NEW(&search->run->arena, Sense, sense.plain, sense.inverted));
    return sense;
}

Term *has_plain_frame(Run *run, Term *entry)
{
    g_autoptr(GHashTable) known = key_table_new();
    return sense_of(&(Search){&run->program->environment, run, known}, entry, SAMPLE_BIT).plain;
}
