#include "solve/judge.h"

#include "bind/cases.h"
#include "bind/meaning.h"

typedef struct {
    const Situation *situation;
    const Check *check;
    uint64_t bits; /* of the stored value that are examined */
    Machines known;
    Term *fails;
    const Guard *guard;
    BDD cut; /* what was cut short in the value, as opposed to the guard, proves no violation */
    Judgment judgment;
} Query;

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

const char *placed_doubt(const char *doubt, Where source)
{
    return source.file ? intern_printf("%s (%s:%u)", doubt, source.file, source.line) : doubt;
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
    if (!judgment->doubt || !from_caller)
        judgment->doubt =
            describe_origin(situation->analysis->program, origin, &judgment->doubt_source);
    for (unsigned i = 0; i < judgment->want_count; i++)
        wanted = judgment->wants[i] == wanted ? NULL : wanted;
    if (wanted && !wanted->traced && !wanted->given_up && judgment->want_count < MAX_WANTS)
        judgment->wants[judgment->want_count++] = wanted;
}

static void weigh_doubt(Query *query, BDD unsure)
{
    const Term *previous = NULL;
    const Frame *root = query->situation->run->root;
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
        query->judgment.want_count = 0;
}

static void find_causes(Query *query, BDD certain)
{
    Judgment *judgment = &query->judgment;
    while (certain != bddfalse && judgment->cause_count < MAX_CAUSES) {
        Cause *cause = &judgment->causes[judgment->cause_count++];
        *cause = describe_cause(query->situation, query->check, certain);
        /* Another cause must take the value along other branches. */
        BDD same = bddtrue;
        for (unsigned i = 0; query->check->explained[i]; i++)
            same = bdd_and(same, cause->traces[i].choices);
        certain = bdd_and(certain, bdd_not(same));
    }
}

/* Notes the doubt among the cases, and returns the certain ones. */
static BDD weigh(Query *query, BDD cases)
{
    const Situation *situation = query->situation;
    query->judgment = (Judgment){0};
    uint64_t bits = query->bits;
    BDD certain = bdd_forall(cases, bdd_and(query->cut, unsure_atoms(situation, cases, bits)));
    if (certain != cases)
        weigh_doubt(query, unsure_atoms(situation, bdd_apply(cases, certain, bddop_diff), bits));
    return certain;
}

static BDD cut_atoms(BDD function)
{
    const GArray *support = bits_support(function);
    BDD cut = bddtrue;
    for (unsigned i = support->len; i-- > 0;)
        if (bits_atom(g_array_index(support, int, i))->is_cut)
            cut = bdd_and(bdd_ithvar(g_array_index(support, int, i)), cut);
    return cut;
}

static void decide_query(void *data)
{
    Query *query = data;
    const Situation *situation = query->situation;
    query->judgment = (Judgment){0};
    BDD cases = reachable_cases(situation, bit_of(query->fails, 0), NULL);
    query->cut = cut_atoms(cases);
    /* The guard is the costly part, and the callers will go through it anyway. */
    if (cases == bddfalse || (weigh(query, cases) == bddfalse && query->judgment.callers_know))
        return;
    find_causes(query, weigh(query, within_guard(situation, cases, query->guard)));
}

Judgment judge(const Situation *situation, const Check *check, Term *fails, const Guard *guard)
{
    if (situation->run->unsound)
        return (Judgment){.doubt = "a loop that did not settle within the budget"};
    if (term_is(fails, 0))
        return (Judgment){0};
    Query query = {.situation = situation,
                   .check = check,
                   .bits = formula_bits(check->when, situation->analysis),
                   .fails = fails,
                   .guard = guard};
    if (!bits_run(decide_query, &query))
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
    query->cut = cut_atoms(cases);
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
