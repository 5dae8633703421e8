#include "eval/restrict.h"

#include "base/budgets.h"

typedef struct {
    BDD holds;
    BDD atoms;    /* other than the machine's */
    BDD machines; /* what it says about the machine alone */
    int size;
} Condition;

static BDD own_atoms(BDD function)
{
    const GArray *support = bits_support(function);
    BDD atoms = bddtrue;
    for (unsigned i = support->len; i-- > 0;) {
        int variable = g_array_index(support, int, i);
        if (!term_is_class(bits_atom(variable)->term, SYMBOL_MACHINE))
            atoms = bdd_and(bdd_ithvar(variable), atoms);
    }
    return atoms;
}

static bool overlap(BDD a, BDD b)
{
    while (a > bddtrue && b > bddtrue && bdd_var(a) != bdd_var(b)) {
        if (bdd_var(a) < bdd_var(b))
            a = bdd_high(a);
        else
            b = bdd_high(b);
    }
    return a > bddtrue && b > bddtrue;
}

/* What the condition says about the machine and the linked atoms. */
static BDD project(const Condition *condition, BDD linked)
{
    return bdd_exist(condition->holds, bdd_exist(condition->atoms, linked));
}

static Condition condition_of(Term *term)
{
    BDD holds = bit_of(term, 0);
    if (holds <= bddtrue)
        return (Condition){holds, bddtrue, holds, 0};
    BDD *atoms = bits_note(term, NOTE_ATOMS), *machines = bits_note(term, NOTE_MACHINES);
    if (*machines == UNSET) {
        *atoms = own_atoms(holds);
        *bits_note(term, NOTE_SIZE) = bdd_nodecount(holds);
        *machines = bdd_exist(holds, *atoms);
    }
    return (Condition){holds, *atoms, *machines, *bits_note(term, NOTE_SIZE)};
}

/* That two entries have the same flags is too large a BDD. For a few of the flags it is not. */
static BDD equate_flags(BDD cases, uint64_t flags, const Term *condition)
{
    if (condition->op == IR_AND && condition->width == 1)
        return equate_flags(equate_flags(cases, flags, condition->a), flags, condition->b);
    if (condition->op != IR_EQ || !condition->a->holds_flags || !condition->b->holds_flags)
        return cases;
    for (uint64_t bits = flags & low_bits(condition->a->width); bits; bits &= bits - 1)
        cases = bdd_and(cases, bdd_biimp(bit_of(condition->a, lowest_bit(bits)),
                                         bit_of(condition->b, lowest_bit(bits))));
    return cases;
}

BDD guard_restrict(Arena *arena, BDD cases, const Guard *guard, uint64_t exact_flags)
{
    if (!guard || cases == bddfalse)
        return cases;
    Condition *conditions = ARENA_ARRAY(arena, Condition, guard->length);
    unsigned count = 0;
    for (BDD asked = own_atoms(cases); guard; guard = guard->outer) {
        conditions[count] = condition_of(guard->condition);
        if (overlap(conditions[count++].atoms, asked))
            cases = equate_flags(cases, exact_flags, guard->condition);
    }
    BDD linked = own_atoms(cases), machines = bddtrue;
    for (bool grew = true; grew && cases != bddfalse;) {
        grew = false;
        for (Condition *next = conditions; next < conditions + count && cases != bddfalse; next++) {
            if (!overlap(next->atoms, linked))
                continue;
            bool affordable = !over_budget(BUDGET_GUARD_WORK,
                                           (uint64_t)bdd_nodecount(cases) * (uint64_t)next->size);
            cases = bdd_and(cases, affordable ? next->holds : project(next, linked));
            linked = affordable ? bdd_and(linked, next->atoms) : linked;
            *next = (Condition){bddtrue, bddtrue, bddtrue, 0};
            grew = true;
        }
    }
    for (unsigned i = 0; i < count; i++)
        machines = bdd_and(machines, conditions[i].machines);
    return bdd_and(cases, machines);
}
