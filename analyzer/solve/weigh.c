#include "solve/weigh.h"

#include "bind/cases.h"
#include "bind/meaning.h"
#include "program/demand.h"

static const char *describe_origin(const Program *program, const Origin *origin, Where *where)
{
    *where = (Where){0};
    if (!origin->owner || origin->owner->unit->is_model)
        return g_intern_string(origin->what);
    *where = program_where(program, origin->owner, origin->position);
    if (!origin->entity)
        return intern_printf("%s in %s()", origin->what, where->function);
    return intern_printf("%s, %s%s", origin->what, origin->entity->name,
                         origin->entity->class == ENTITY_FUNCTION ? "()" : "");
}

static void add_want(Wants *wants, Entity *entity)
{
    for (unsigned i = 0; i < wants->count; i++)
        if (wants->items[i] == entity)
            return;
    if (entity && can_be_traced(entity) && !over_budget(BUDGET_WANTS, wants->count + 1))
        wants->items[wants->count++] = entity;
}

static void want_causes(Judgment *judgment, const DoubtCauses *causes)
{
    for (unsigned i = 0; i < MAX_WANTS; i++) {
        add_want(&judgment->to_trace, causes->to_trace[i]);
        add_want(&judgment->to_load, causes->to_load[i]);
    }
}

static void weigh_source(Term *term, G_GNUC_UNUSED uint64_t bits, void *data)
{
    Query *query = data;
    const Situation *situation = query->situation;
    Judgment *judgment = &query->judgment;
    const Origin *origin = origin_of(term);
    if (!term_is_class(term, SYMBOL_OPAQUE) || term->symbol->definition)
        return;
    bool from_caller = situation->run->root && origin->root == situation->run->root->function;
    Entity *wanted = from_caller ? NULL : origin->entity;
    judgment->callers_know |= from_caller;
    judgment->is_promising |= from_caller && (term->holds_flags || origin->is_passed);
    if (!judgment->doubt || (!from_caller && !origin->doubt))
        judgment->doubt =
            describe_origin(situation->analysis->program, origin, &judgment->doubt_source);
    add_want(&judgment->to_trace, wanted);
    if (origin->doubt)
        want_causes(judgment, explain_doubt(origin->doubt));
}

static void weigh_doubt(Query *query, BDD unsure)
{
    const Term *previous = NULL;
    const Invocation *root = query->situation->run->root;
    for (; unsure > bddtrue; unsure = bdd_high(unsure)) {
        const Atom *atom = bits_atom(bdd_var(unsure));
        if (atom->term != previous)
            term_visit_sources(atom->term, UINT64_C(1) << atom->bit, weigh_source, query);
        previous = atom->term;
    }
    if (!query->judgment.doubt)
        query->judgment.doubt =
            intern_printf("arithmetic or branching that is not followed bit by bit%s",
                          root ? intern_printf(", from %s()", root->function->name) : "");
    /* With the callers' values, the rest may turn out not to matter. */
    if (query->judgment.callers_know)
        query->judgment.to_trace.count = query->judgment.to_load.count = 0;
}

static void find_causes(Query *query, BDD certain)
{
    Judgment *judgment = &query->judgment;
    while (certain != bddfalse && !over_budget(BUDGET_CAUSES, judgment->cause_count + 1)) {
        Cause *cause = &judgment->causes[judgment->cause_count++];
        *cause = describe_cause(query->situation, query->check, certain);
        /* Another cause must take the value along other branches. */
        BDD same = bddtrue;
        for (unsigned i = 0; query->check->explained[i]; i++)
            same = bdd_and(same, cause->traces[i].choices);
        certain = bdd_and(certain, bdd_not(same));
    }
}

BDD atoms_where(BDD function, bool (*test)(const Atom *atom), bool as_false)
{
    const GArray *support = bits_support(function);
    BDD atoms = bddtrue;
    for (unsigned i = support->len; i-- > 0;) {
        int variable = g_array_index(support, int, i);
        if (test(bits_atom(variable)))
            atoms = bdd_and(as_false ? bdd_nithvar(variable) : bdd_ithvar(variable), atoms);
    }
    return atoms;
}

bool is_cut(const Atom *atom)
{
    return atom->is_cut;
}

/* Nothing that is loaded is seen to make such a change. It stands in the way of a proof, but a
 * violation that does not need it is still one. */
static bool is_remote_doubt(const Atom *atom)
{
    return atom->is_doubt ||
           (is_doubt(atom) && !explain_doubt(origin_of(atom->term)->doubt)->is_near);
}

/* A Boolean or a small code, as opposed to an address or a size. */
static bool is_switch(const Atom *atom)
{
    const Term *term =
        atom->term->op == IR_EQ && term_is_constant(atom->term->b) ? atom->term->a : atom->term;
    while (term->op == IR_RESIZE || (term->op == IR_AND && term_is_constant(term->b)))
        term = term->a;
    return term->symbol && term->symbol->is_parameter && term->width <= 32;
}

/* What a call that was left out really does may show that a violation is none. */
static void want_changers(Query *query, BDD cases)
{
    const GArray *support = bits_support(cases);
    for (unsigned i = 0; i < support->len; i++) {
        const Origin *origin = origin_of(bits_atom(g_array_index(support, int, i))->term);
        if (origin && origin->doubt)
            want_causes(&query->judgment, explain_doubt(origin->doubt));
        else if (origin && origin->is_change)
            add_want(&query->judgment.to_trace, origin->entity);
    }
}

BDD weigh(Query *query, BDD cases)
{
    const Situation *situation = query->situation;
    query->judgment = (Judgment){0};
    uint64_t bits = query->bits;
    /* A law is about all that its helper does, so there no doubt is remote. */
    bool is_law = query->check && query->check->on == ON_LAW;
    BDD unchanged = is_law ? bddtrue : atoms_where(cases, is_remote_doubt, true),
        plain = bdd_restrict(cases, unchanged);
    BDD certain = bdd_forall(plain, bdd_and(query->cut, unsure_atoms(situation, plain, bits)));
    BDD rest = bdd_apply(cases, certain, bddop_diff);
    /* Changes that may have happened are looked into only once nothing else is unknown. */
    BDD undoubted = bdd_restrict(rest, atoms_where(rest, is_doubt, true));
    BDD unsure = unsure_atoms(situation, undoubted, bits);
    if (rest != bddfalse)
        weigh_doubt(query, unsure == bddtrue ? unsure_atoms(situation, rest, bits) : unsure);
    if (certain != bddfalse && query->check)
        want_changers(query, cases);
    return bdd_and(certain, unchanged);
}

void conclude(Query *query, BDD cases)
{
    BDD certain = weigh(query, cases);
    query->judgment.needs_arguments =
        bdd_forall(certain, atoms_where(certain, is_switch, false)) != certain;
    find_causes(query, certain);
}
