/* Guards, and joining two paths. */
#include "eval/evaluator.h"

static unsigned length_of(const Guard *guard)
{
    return guard ? guard->length : 0;
}

const Guard *guard_add(Run *run, const Guard *guard, Term *condition)
{
    if (term_is(condition, 1))
        return guard;
    return ARENA_NEW(&run->arena, Guard, condition, guard, length_of(guard) + 1);
}

Term *guard_decide(const Guard *guard, Term *condition)
{
    const Term *opposite = term_not(condition);
    for (; guard && !term_is_constant(condition); guard = guard->outer)
        if (guard->condition == condition || guard->condition == opposite)
            return term_truth(guard->condition == condition);
    return condition;
}

static Term *conditions_since(const Guard *guard, const Guard *outer)
{
    if (guard == outer)
        return term_truth(true);
    return term_and(conditions_since(guard->outer, outer), guard->condition);
}

Term *guard_term(const Guard *guard)
{
    return conditions_since(guard, NULL);
}

static const Guard *common_guard(const Guard *a, const Guard *b)
{
    while (a != b) {
        if (length_of(a) >= length_of(b))
            a = a->outer;
        else
            b = b->outer;
    }
    return a;
}

Term *guard_beyond(const Guard *guard, const Guard *other)
{
    const Guard *common = common_guard(guard, other);
    Term *all = term_truth(true);
    for (; guard != common; guard = guard->outer)
        all = term_and(all, guard_decide(other, guard->condition));
    return all;
}

Term *path_join(Run *run, Path *path, const Path *other)
{
    if (!path->alive || !other->alive) {
        *path = other->alive ? *other : *path;
        return term_truth(other->alive);
    }
    /* Only what the two paths do not share tells them apart. */
    const Guard *common = common_guard(path->guard, other->guard);
    Term *mine = conditions_since(path->guard, common),
         *theirs = conditions_since(other->guard, common);
    Term *takes_other = length_of(other->guard) <= length_of(path->guard) ? theirs : term_not(mine);
    path->guard = guard_add(run, common, term_or(mine, theirs));
    path->memory = memory_join(run, takes_other, other->memory, path->memory);
    return takes_other;
}

Term *new_choice(void)
{
    return term_symbol((Symbol){.class = SYMBOL_CHOICE}, 1);
}
