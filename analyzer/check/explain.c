/* Says what each flag of a stored value can be, when, and why. */
#include "check/analysis.h"

typedef struct {
    const Scene *scene;
    const Flag *flag;
    const char *value;
    Trace trace;
} Inquiry;

static const char *on_machines(const Analysis *analysis, const char *what, BDD cases)
{
    const char *machines =
        machines_describe(&analysis->fleet, machines_having(&analysis->fleet, cases));
    return *machines ? intern_printf("%s when: %s", what, machines) : what;
}

static const char *describe_flag(const Inquiry *inquiry, BDD reached, BDD set)
{
    const Scene *scene = inquiry->scene;
    Term *flag = term_any(scene->store->value.term, inquiry->flag->mask);
    const Ancestry *old = store_ancestry(scene);
    if (reached == bddfalse)
        return "not reached";
    if (set == bddfalse || set == reached)
        return set == reached ? "always set" : "never set";
    if (old && set == bdd_and(reached, bit_of(term_any(old->entry, inquiry->flag->mask), 0)))
        return "as in the entry that was read";
    if (unsure_atoms(scene, bit_of(flag, 0), inquiry->flag->mask) != bddtrue)
        return on_machines(scene->analysis, "not known; may be set", set);
    /* If the machine alone decides, the two descriptions do not overlap. */
    BDD clear = bdd_and(reached, bdd_not(set));
    const Fleet *fleet = &scene->analysis->fleet;
    bool decided =
        !machines_any(machines_both(machines_having(fleet, set), machines_having(fleet, clear)));
    return on_machines(scene->analysis, decided ? "set" : "can be set", set);
}

static void inquire(void *data)
{
    Inquiry *inquiry = data;
    const Scene *scene = inquiry->scene;
    BDD is_set = bit_of(term_any(scene->store->value.term, inquiry->flag->mask), 0);
    BDD reached = reachable_cases(scene, bddtrue, scene->store->guard),
        set = bdd_and(reached, is_set);
    inquiry->value = describe_flag(inquiry, reached, set);
    const GPtrArray *states = scene->analysis->model->states;
    TraceRequest request = {
        &scene->run->arena, &scene->analysis->program->environment,
        pick_witness(scene, set == bddfalse ? reached : set), inquiry->flag->spelling,
        states->len && inquiry->flag->mask & scene->analysis->program->environment.alias_mask
            ? ((const StateVariable *)states->pdata[states->len - 1])->entity
            : NULL};
    if (reached != bddfalse)
        inquiry->trace = trace_bit(&request, scene->store->value, lowest_bit(inquiry->flag->mask));
}

void explain_store(const Scene *scene, GPtrArray *explanations)
{
    const Program *program = scene->analysis->program;
    const Environment *environment = &program->environment;
    Explanation *explanation = explanation_new();
    explanation->where = where_of(program, store_site(program, scene->store));
    explanation->root = scene->run->root->function->name;
    explanation->area = scene_area(scene);
    EACH (const Flag, flag, scene->analysis->model->flags) {
        Inquiry inquiry = {.scene = scene, .flag = flag};
        if (!flag->mask)
            continue;
        if (!bits_run(inquire, &inquiry))
            inquiry = (Inquiry){.value = "not known: the condition is larger than the budget"};
        FlagStory story = {flag->spelling, inquiry.value, g_array_new(false, false, sizeof(Note)),
                           inquiry.trace.change.frame ||
                               flag->mask & (environment->present_mask | environment->alias_mask)};
        append_trace(program, &inquiry.trace, story.trace);
        g_array_append_val(explanation->flags, story);
    }
    g_ptr_array_add(explanations, explanation);
}
