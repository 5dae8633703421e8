/*
 * Decides one check in one scene. It is proved if no case fails, and violated if some case fails
 * whatever the unknown values are. What lies between is a doubt.
 */
#include "check/analysis.h"

enum { MAX_ENTRIES = 32 };

typedef struct {
    const Scene *scene;
    const Check *check;
    uint64_t bits; /* of the stored value that are examined */
    Machines known;
    Term *fails;
    const Guard *guard;
    BDD cut; /* what was cut short in the value, as opposed to the guard, proves no violation */
    Judgment judgment;
} Trial;

typedef struct {
    Term *entries[MAX_ENTRIES];
    unsigned count;
} Entries;

static void note_entry_read(Term *term, G_GNUC_UNUSED uint64_t bits, void *data)
{
    Entries *found = data;
    for (unsigned i = 0; i < found->count; i++)
        if (found->entries[i] == term)
            return;
    if (term_is_class(term, SYMBOL_ENTRY) && found->count < MAX_ENTRIES)
        found->entries[found->count++] = term;
}

static Entries entries_of(const Scene *scene)
{
    Entries found = {0};
    term_visit_sources(scene->store->value.term, ~scene->analysis->program->environment.frame_mask,
                       note_entry_read, &found);
    return found;
}

/* Assume, then guarantee: the entries that the value was made from obey the rules. */
static BDD assume_entries(const Scene *scene, BDD cases)
{
    Entries found = entries_of(scene);
    for (unsigned i = 0; i < found.count && cases != bddfalse; i++) {
        Scene of_entry = *scene;
        of_entry.entry = found.entries[i];
        EACH (const Definition, assumption, scene->analysis->model->entries)
            if (!formula_lacks(assumption->formula))
                cases = bdd_and(cases, bit_of(formula_term(assumption->formula, &of_entry), 0));
    }
    return cases;
}

static void ignore(G_GNUC_UNUSED Term *term, G_GNUC_UNUSED uint64_t bits, G_GNUC_UNUSED void *data)
{
}

static BDD within_guard(const Scene *scene, BDD cases, const Guard *guard)
{
    if (scene->store && guard) {
        uint32_t epoch = terms_visit_sources((Term *[]){scene->store->value.term, NULL}, UINT64_MAX,
                                             ignore, NULL);
        for (const Lookup *lookup = scene->run->lookups; lookup; lookup = lookup->next)
            if (lookup->entry->visit_epoch == epoch)
                guard = guard_add(scene->run, guard, lookup->holds);
    }
    const Environment *environment = &scene->analysis->program->environment;
    return guard_restrict(&scene->run->arena, cases, guard,
                          environment->present_mask | environment->alias_mask);
}

BDD reachable_cases(const Scene *scene, BDD cases, const Guard *guard)
{
    if (cases != bddfalse)
        cases =
            bdd_and(cases, bit_of(term_and(scene->analysis->fleet.exists, scene->phase->when), 0));
    EACH (const Definition, assumption, scene->analysis->model->machines)
        if (assumption->formula->needs && cases != bddfalse)
            cases = bdd_and(cases, bit_of(formula_term(assumption->formula, scene), 0));
    if (scene->store && cases != bddfalse)
        cases = assume_entries(scene, cases);
    return within_guard(scene, cases, guard);
}

/*
 * An unknown number that only steers branches can go either way. One that is a flag under
 * examination, or whose bits become the stored bits, may never take the value that a violation
 * needs.
 */
BDD unsure_atoms(const Scene *scene, BDD function, uint64_t bits)
{
    uint32_t epoch = 0;
    if (scene->store) {
        Value value = scene->store->value;
        Term *meaning = value_aliased(&scene->analysis->program->environment, value);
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
        if (!is_real && (is_data || is_examined))
            unsure = bdd_and(bdd_ithvar(variable), unsure);
    }
    return unsure;
}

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
    Trial *trial = data;
    const Scene *scene = trial->scene;
    Judgment *judgment = &trial->judgment;
    const Origin *origin = origin_of(term);
    if (!term_is_class(term, SYMBOL_OPAQUE) || term->symbol->definition)
        return;
    bool from_caller = scene->run->root && origin->root == scene->run->root->function;
    Entity *wanted = from_caller ? NULL : origin->entity;
    judgment->callers_know |= from_caller;
    judgment->is_promising |= from_caller && (term->holds_flags || origin->is_passed);
    if (!judgment->doubt || !from_caller)
        judgment->doubt =
            describe_origin(scene->analysis->program, origin, &judgment->doubt_source);
    for (unsigned i = 0; i < judgment->want_count; i++)
        wanted = judgment->wants[i] == wanted ? NULL : wanted;
    if (wanted && !wanted->traced && !wanted->given_up && judgment->want_count < MAX_WANTS)
        judgment->wants[judgment->want_count++] = wanted;
}

static void weigh_doubt(Trial *trial, BDD unsure)
{
    const Term *previous = NULL;
    const Frame *root = trial->scene->run->root;
    for (; unsure > bddtrue; unsure = bdd_high(unsure)) {
        const Atom *atom = bits_atom(bdd_var(unsure));
        if (atom->term != previous)
            term_visit_sources(atom->term, UINT64_C(1) << atom->bit, weigh_source, trial);
        previous = atom->term;
    }
    if (!trial->judgment.doubt)
        trial->judgment.doubt =
            intern_printf("arithmetic or branching that is not followed bit by bit%s",
                          root ? intern_printf(", from %s()", root->function->name) : "");
    /* With the callers' values, the rest may turn out not to matter. */
    if (trial->judgment.callers_know)
        trial->judgment.want_count = 0;
}

static void find_causes(Trial *trial, BDD certain)
{
    Judgment *judgment = &trial->judgment;
    while (certain != bddfalse && judgment->cause_count < MAX_CAUSES) {
        Cause *cause = &judgment->causes[judgment->cause_count++];
        *cause = describe_cause(trial->scene, trial->check, certain);
        /* Another cause must take the value along other branches. */
        BDD same = bddtrue;
        for (unsigned i = 0; trial->check->explained[i]; i++)
            same = bdd_and(same, cause->traces[i].choices);
        certain = bdd_and(certain, bdd_not(same));
    }
}

/* Notes the doubt among the cases, and returns the certain ones. */
static BDD weigh(Trial *trial, BDD cases)
{
    const Scene *scene = trial->scene;
    trial->judgment = (Judgment){0};
    uint64_t bits = trial->bits;
    BDD certain = bdd_forall(cases, bdd_and(trial->cut, unsure_atoms(scene, cases, bits)));
    if (certain != cases)
        weigh_doubt(trial, unsure_atoms(scene, bdd_apply(cases, certain, bddop_diff), bits));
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

static void hold_trial(void *data)
{
    Trial *trial = data;
    const Scene *scene = trial->scene;
    trial->judgment = (Judgment){0};
    BDD cases = reachable_cases(scene, bit_of(trial->fails, 0), NULL);
    trial->cut = cut_atoms(cases);
    /* The guard is the costly part, and the callers will go through it anyway. */
    if (cases == bddfalse || (weigh(trial, cases) == bddfalse && trial->judgment.callers_know))
        return;
    find_causes(trial, weigh(trial, within_guard(scene, cases, trial->guard)));
}

Judgment judge(const Scene *scene, const Check *check, Term *fails, const Guard *guard)
{
    if (scene->run->unsound)
        return (Judgment){.doubt = "a loop that did not settle within the budget"};
    if (term_is(fails, 0))
        return (Judgment){0};
    Trial trial = {.scene = scene,
                   .check = check,
                   .bits = formula_bits(check->when, &scene->analysis->program->environment),
                   .fails = fails,
                   .guard = guard};
    if (!bits_run(hold_trial, &trial))
        return (Judgment){.doubt = "a condition that is larger than the budget"};
    return trial.judgment;
}

static void find_machines(void *data)
{
    Trial *trial = data;
    const Scene *scene = trial->scene;
    const Fleet *fleet = &scene->analysis->fleet;
    trial->judgment = (Judgment){0};
    BDD cases = reachable_cases(scene, bit_of(trial->fails, 0), NULL);
    if (machines_within(machines_having(fleet, cases), trial->known))
        return;
    trial->cut = cut_atoms(cases);
    BDD certain = weigh(trial, cases);
    if (certain != bddfalse || !trial->judgment.callers_know)
        certain = weigh(trial, cases = within_guard(scene, cases, scene->store->guard));
    trial->judgment.certain = machines_having(fleet, certain);
    trial->judgment.doubtful = machines_having(fleet, bdd_apply(cases, certain, bddop_diff));
}

Judgment judge_machines(const Scene *scene, uint64_t bits, Term *holds, Machines known)
{
    Trial trial = {.scene = scene, .bits = bits, .known = known, .fails = holds};
    if (scene->run->unsound || (!term_is(holds, 0) && !bits_run(find_machines, &trial)))
        return (Judgment){.doubtful = machines_where(&scene->analysis->fleet, term_truth(true))};
    return trial.judgment;
}
