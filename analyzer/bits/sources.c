/* Follows bits back through a term to where they come from. */
#include "bits/term.h"

typedef struct {
    uint32_t epoch;
    TermVisitor *visit;
    void *data;
} Walk;

static uint64_t up_to_highest(uint64_t mask)
{
    return low_bits(64 - (unsigned)__builtin_clzll(mask));
}

static void walk_from(const Walk *walk, Term *term, uint64_t mask)
{
    if (term->visit_epoch != walk->epoch) {
        term->visit_epoch = walk->epoch;
        term->visited = 0;
    }
    mask &= term_unknown_bits(term) & ~term->visited;
    if (!mask)
        return;
    term->visited |= mask;
    walk->visit(term, mask, walk->data);
    switch (term->op) {
    case TERM_SYMBOL:
        if (term->symbol->definition)
            walk_from(walk, term->symbol->definition, mask);
        return;
    case IR_EQ:
    case IR_LT:
        return;
    case IR_NOT:
    case IR_RESIZE:
        walk_from(walk, term->a,
                  term->is_signed ? mask | UINT64_C(1) << (term->a->width - 1) : mask);
        return;
    case IR_SHL:
    case IR_SHR:
        if (term_is_constant(term->b) && term->b->ones < term->width && !term->is_signed)
            mask = term->op == IR_SHL ? mask >> term->b->ones : mask << term->b->ones;
        else
            mask = UINT64_MAX;
        walk_from(walk, term->a, mask);
        walk_from(walk, term->b, UINT64_MAX);
        return;
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
        mask = up_to_highest(mask);
        break;
    case IR_DIV:
    case IR_REM:
        mask = UINT64_MAX;
        break;
    default:
        break;
    }
    walk_from(walk, term->a, mask);
    walk_from(walk, term->b, mask);
}

uint32_t terms_visit_sources(Term *const *terms, uint64_t mask, TermVisitor *visit, void *data)
{
    static uint32_t epoch;
    Walk walk = {++epoch, visit, data};
    for (; *terms; terms++)
        walk_from(&walk, *terms, mask);
    return epoch;
}

void term_visit_sources(Term *term, uint64_t mask, TermVisitor *visit, void *data)
{
    terms_visit_sources((Term *[]){term, NULL}, mask, visit, data);
}
