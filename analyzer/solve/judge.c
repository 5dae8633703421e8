#include "solve/judge.h"

#include "bind/cases.h"
#include "bind/meaning.h"
#include "solve/compare.h"
#include "solve/weigh.h"

const char *placed_doubt(const char *doubt, Where source)
{
    return source.file ? intern_printf("%s (%s:%u)", doubt, source.file, source.line) : doubt;
}

static void decide_query(void *data)
{
    Query *query = data;
    const Situation *situation = query->situation;
    query->judgment = (Judgment){0};
    BDD cases = reachable_cases(situation, bit_of(query->fails, 0), NULL);
    query->cut = atoms_where(cases, is_cut, false);
    /* The guard is the costly part, and the callers will go through it anyway. */
    if (cases == bddfalse || (weigh(query, cases) == bddfalse && query->judgment.callers_know))
        return;
    conclude(query, within_guard(situation, cases, query->guard));
}

Judgment judge(const Situation *situation, const Check *check, Term *fails, const Guard *guard)
{
    if (situation->run->unsound)
        return (Judgment){.doubt = "a loop that did not settle within the budget"};
    if (term_is(fails, 0))
        return (Judgment){0};
    Query query = {.situation = situation,
                   .check = check,
                   .bits = formula_bits(check->when, situation->analysis) |
                           formula_bits(check->never, situation->analysis) |
                           (check->on == ON_LAW ? UINT64_MAX : 0),
                   .fails = fails,
                   .spares = check->never ? formula_term(check->never, situation) : NULL,
                   .guard = guard};
    if (!bits_run(is_comparison(check) ? decide_comparison : decide_query, &query))
        return (Judgment){.doubt = "a condition that is larger than the budget"};
    return query.judgment;
}

static void find_machines(void *data)
{
    Query *query = data;
    const Situation *situation = query->situation;
    const MachineList *all_machines = &situation->analysis->all_machines;
    query->judgment = (Judgment){0};
    BDD cases = reachable_cases(situation, bit_of(query->fails, 0), NULL);
    if (machines_within(machines_having(all_machines, cases), query->known))
        return;
    query->cut = atoms_where(cases, is_cut, false);
    BDD certain = weigh(query, cases);
    if (certain != bddfalse || !query->judgment.callers_know)
        certain = weigh(query, cases = within_guard(situation, cases, situation->store->guard));
    query->judgment.certain = machines_having(all_machines, certain);
    query->judgment.doubtful = machines_having(all_machines, bdd_apply(cases, certain, bddop_diff));
}

Judgment judge_machines(const Situation *situation, uint64_t bits, Term *holds, Machines known)
{
    Query query = {.situation = situation, .bits = bits, .known = known, .fails = holds};
    if (situation->run->unsound || (!term_is(holds, 0) && !bits_run(find_machines, &query)))
        return (Judgment){.doubtful =
                              machines_where(&situation->analysis->all_machines, term_truth(true))};
    return query.judgment;
}
