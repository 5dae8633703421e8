#include "solve/compare.h"

#include "bind/cases.h"
#include "bind/meaning.h"
#include "program/demand.h"
#include "solve/weigh.h"

static void ignore_source(G_GNUC_UNUSED Term *term, G_GNUC_UNUSED uint64_t bits,
                          G_GNUC_UNUSED void *data)
{
}

/* Returns the epoch that marks the terms from which the given entry is made. */
static uint32_t mark_given(const Situation *situation)
{
    return terms_visit_sources(
        (Term *[]){situation->given ? situation->given->value.term : NULL, NULL}, UINT64_MAX,
        ignore_source, NULL);
}

static bool is_protection(const Term *term)
{
    return term_is_class(term, SYMBOL_ENTRY) && is_protection_field(origin_of(term)->entity);
}

static bool has_variable(BDD set, int variable)
{
    return bdd_exist(set, bdd_ithvar(variable)) != set;
}

/*
 * The atoms that `never` ranges over. At a store it is asked anew for each machine, old entry and
 * protection. At a call, for each machine and each way in which the entry was made.
 */
static BDD ranged_atoms(const Query *query, BDD spared, BDD spares)
{
    const Situation *situation = query->situation;
    uint32_t epoch = mark_given(situation);
    BDD atoms = bddtrue, deciding = bdd_support(spares);
    const GArray *support = bits_support(spared);
    for (unsigned i = support->len; i-- > 0;) {
        int variable = g_array_index(support, int, i);
        const Atom *atom = bits_atom(variable);
        const Term *term = atom->term;
        bool is_given = term->visit_epoch == epoch;
        bool is_way = !is_given && !term->holds_flags && !(term->a && term->a->holds_flags) &&
                      !is_cut(atom) && !is_doubt(atom) && has_variable(deciding, variable);
        if (term->has_unknown && !(situation->store ? is_given || is_protection(term) : is_way))
            atoms = bdd_and(bdd_ithvar(variable), atoms);
    }
    return atoms;
}

static bool is_of_other_level(const Situation *situation, const Term *term)
{
    const Model *model = situation->analysis->model;
    return term_is_class(term, SYMBOL_ENTRY) &&
           level_of(model, origin_of(term)->kind) != level_of(model, situation->given->kind);
}

/* What a flag of another entry of its level says of this one is not known, nor whether a call or a
 * loop has really changed what the rule reads elsewhere. */
static BDD unrelated_atoms(const Situation *situation, BDD cases)
{
    uint32_t epoch = mark_given(situation);
    const GArray *support = bits_support(cases);
    BDD atoms = bddtrue;
    for (unsigned i = support->len; i-- > 0;) {
        int variable = g_array_index(support, int, i);
        const Term *term = bits_atom(variable)->term;
        bool is_other_flag = term->symbol && term->holds_flags && term->visit_epoch != epoch &&
                             !is_protection(term) && !is_of_other_level(situation, term);
        const Origin *origin = origin_of(term);
        if (is_other_flag || (origin && (origin->is_change || origin->is_of_loop)))
            atoms = bdd_and(bdd_ithvar(variable), atoms);
    }
    return atoms;
}

/* For those that lie in what a loop keeps, where term_undoubted() does not get. */
static BDD without_doubts(BDD cases)
{
    return bdd_restrict(cases, atoms_where(cases, is_doubt, true));
}

static const Guard *undoubted_guard(Run *run, const Guard *guard)
{
    return guard ? guard_add(run, undoubted_guard(run, guard->outer),
                             term_undoubted(guard->condition))
                 : NULL;
}

static bool may_hide_test(const Atom *atom, Term *entry)
{
    if (!atom->is_cut)
        return origin_of(atom->term) && origin_of(atom->term)->may_hide_test &&
               !origin_of(atom->term)->is_of_loop;
    /* That it is the same as another entry tells no more than that one's flags do. */
    if (atom->term->op == IR_EQ && atom->term->a->holds_flags && atom->term->b->holds_flags)
        return false;
    return term_substitute(atom->term, entry, term_constant(0, entry->width)) != atom->term;
}

/* A test of the entry that was not followed shares no atom with the cases, but may rule them out.
 */
static BDD with_hidden_tests(const Situation *situation, BDD cases, const Guard *guard)
{
    Term *entry = term_undoubted(situation->given->value.term);
    for (; guard && cases != bddfalse; guard = guard->outer) {
        BDD holds = bit_of(guard->condition, 0), rest = bdd_support(holds);
        while (rest > bddtrue && !may_hide_test(bits_atom(bdd_var(rest)), entry))
            rest = bdd_high(rest);
        cases = rest > bddtrue ? bdd_and(cases, holds) : cases;
    }
    return cases;
}

void decide_comparison(void *data)
{
    Query *query = data;
    const Situation *situation = query->situation;
    query->judgment = (Judgment){0};
    BDD cases = bit_of(term_undoubted(query->fails), 0),
        spares = query->spares ? bit_of(term_undoubted(query->spares), 0) : bddfalse;
    BDD spared = bdd_and(cases, spares);
    cases = reachable_cases(situation, bdd_apply(cases, spares, bddop_diff), NULL);
    query->cut = atoms_where(cases, is_cut, false);
    const Guard *guard = cases == bddfalse ? NULL : undoubted_guard(situation->run, query->guard);
    cases = within_guard(situation, cases, guard);
    if (cases == bddfalse)
        return;
    /* An accessor may skip a store that would change nothing, so there the value alone counts. */
    spared = reachable_cases(situation, spared, situation->store ? NULL : guard);
    spared = without_doubts(spared);
    cases = bdd_apply(cases, bdd_exist(spared, ranged_atoms(query, spared, spares)), bddop_diff);
    cases = without_doubts(cases);
    /* Here it is the guard that tests the entry. */
    if (situation->given && (!query->spares || !situation->store)) {
        cases = with_hidden_tests(situation, cases, guard);
        query->cut = bdd_and(query->cut, atoms_where(cases, is_cut, false));
    }
    if (!query->spares)
        query->cut = bdd_and(query->cut, unrelated_atoms(situation, cases));
    conclude(query, cases);
}
