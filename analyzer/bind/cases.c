#include "bind/cases.h"

#include "bind/meaning.h"
#include "eval/restrict.h"

typedef struct {
    Term *entries[MAX_ASSUMED_ENTRIES];
    unsigned count;
} Entries;

static void note_entry_read(Term *term, G_GNUC_UNUSED uint64_t bits, void *data)
{
    Entries *found = data;
    for (unsigned i = 0; i < found->count; i++)
        if (found->entries[i] == term)
            return;
    if (term_is_class(term, SYMBOL_ENTRY) && !over_budget(BUDGET_ASSUMED_ENTRIES, found->count + 1))
        found->entries[found->count++] = term;
}

static Entries entries_of(const Situation *situation)
{
    Entries found = {0};
    term_visit_sources(situation->store->value.term,
                       ~situation->analysis->program->environment.frame_mask, note_entry_read,
                       &found);
    return found;
}

/* Assume, then guarantee: the entries that the value was made from obey the rules. */
static BDD assume_entries(const Situation *situation, BDD cases)
{
    Entries found = entries_of(situation);
    for (unsigned i = 0; i < found.count && cases != bddfalse; i++) {
        Situation of_entry = *situation;
        of_entry.entry = found.entries[i];
        EACH (const Definition, assumption, situation->analysis->model->entries)
            if (!formula_lacks(&situation->analysis->binding, assumption->formula))
                cases = bdd_and(cases, bit_of(formula_term(assumption->formula, &of_entry), 0));
    }
    return cases;
}

static void ignore(G_GNUC_UNUSED Term *term, G_GNUC_UNUSED uint64_t bits, G_GNUC_UNUSED void *data)
{
}

BDD within_guard(const Situation *situation, BDD cases, const Guard *guard)
{
    if (situation->store && guard) {
        uint32_t epoch = terms_visit_sources((Term *[]){situation->store->value.term, NULL},
                                             UINT64_MAX, ignore, NULL);
        for (const Lookup *lookup = situation->run->lookups; lookup; lookup = lookup->next)
            if (lookup->entry->visit_epoch == epoch)
                guard = guard_add(situation->run, guard, lookup->holds);
    }
    const Environment *environment = &situation->analysis->program->environment;
    return guard_restrict(&situation->run->arena, cases, guard,
                          environment->present_mask | environment->alias_mask);
}

BDD reachable_cases(const Situation *situation, BDD cases, const Guard *guard)
{
    if (cases != bddfalse)
        cases = bdd_and(
            cases,
            bit_of(term_and(situation->analysis->all_machines.exists, situation->phase->when), 0));
    EACH (const Definition, assumption, situation->analysis->model->machines)
        if (assumption->formula->needs && cases != bddfalse)
            cases = bdd_and(cases, bit_of(formula_term(assumption->formula, situation), 0));
    if (situation->store && cases != bddfalse)
        cases = assume_entries(situation, cases);
    return within_guard(situation, cases, guard);
}

bool is_doubt(const Atom *atom)
{
    return atom->is_doubt || (atom->term->symbol && atom->term->has_doubt);
}

/* A law ranges over its arguments and the fields behind them. All else in it is code that was not
 * followed. */
static bool is_unfollowed(const Situation *situation, const Atom *atom)
{
    const Term *term = atom->term;
    if (!situation->run->options.any_arguments || !situation->given ||
        (term->symbol && (!term->has_unknown || term_is_class(term, SYMBOL_CHOICE))))
        return false;
    const Entity *entity = origin_of(term) ? origin_of(term)->entity : NULL;
    return !entity || entity->class != ENTITY_FIELD;
}

/*
 * An unknown number that only steers branches can go either way. One that is a flag under
 * examination, or whose bits become the stored bits, may never take the value that a violation
 * needs.
 */
BDD unsure_atoms(const Situation *situation, BDD function, uint64_t bits)
{
    uint32_t epoch = 0;
    if (situation->store) {
        Value value = situation->store->value;
        Term *meaning = value_aliased(&situation->analysis->program->environment, value);
        epoch = terms_visit_sources((Term *[]){value.term, meaning, NULL}, bits, ignore, NULL);
    }
    const GArray *support = bits_support(function);
    BDD unsure = bddtrue;
    for (unsigned i = support->len; i-- > 0;) {
        int variable = g_array_index(support, int, i);
        const Atom *atom = bits_atom(variable);
        const Term *term = atom->term;
        bool is_real = term->symbol ? term->symbol->class < SYMBOL_OBJECT : term->width == 1;
        bool is_data = epoch && term->visit_epoch == epoch && has_bit(term->visited, atom->bit);
        bool is_examined =
            term->holds_flags && (!term->symbol || has_bit(bits, atom->bit) || term->width == 1);
        bool hides_test = situation->given && origin_of(term) && origin_of(term)->may_hide_test;
        if ((!is_real && (is_data || is_examined)) || is_doubt(atom) || hides_test ||
            is_unfollowed(situation, atom))
            unsure = bdd_and(bdd_ithvar(variable), unsure);
    }
    return unsure;
}
