#include "check/task.h"

Task *task_new(Entity *function, const Phase *phase, Ascent ascent)
{
    Task *task = g_new(Task, 1);
    *task = (Task){.function = function,
                   .phase = phase,
                   .ascent = ascent,
                   .outcomes = g_array_new(false, true, sizeof(Outcome)),
                   .suspects = g_ptr_array_new_with_free_func(suspect_free),
                   .distinct = g_hash_table_new(NULL, NULL),
                   .sightings = g_array_new(false, false, sizeof(Sighting)),
                   .explanations = g_ptr_array_new_with_free_func(explanation_free),
                   .wants = g_ptr_array_new(),
                   .entered = g_ptr_array_new(),
                   .enclosing = g_ptr_array_new()};
    return task;
}

void task_free(void *pointer)
{
    Task *task = pointer;
    g_array_unref(task->outcomes);
    g_hash_table_unref(task->distinct);
    g_array_unref(task->sightings);
    g_ptr_array_unref(task->suspects);
    g_ptr_array_unref(task->explanations);
    g_ptr_array_unref(task->wants);
    g_ptr_array_unref(task->entered);
    g_ptr_array_unref(task->enclosing);
    g_free(task);
}

void task_reset(Task *task)
{
    g_array_set_size(task->outcomes, 0);
    g_hash_table_remove_all(task->distinct);
    g_array_set_size(task->sightings, 0);
    g_ptr_array_set_size(task->suspects, 0);
    g_ptr_array_set_size(task->explanations, 0);
    g_ptr_array_set_size(task->wants, 0);
    task->open_count = 0;
    task->is_promising = false;
    g_ptr_array_set_size(task->entered, 0);
    g_ptr_array_set_size(task->enclosing, 0);
}

void *outcome_key(const Outcome *outcome)
{
    const Where *site = &outcome->site;
    const uintptr_t parts[] = {(uintptr_t)site->file, site->line, site->column,
                               (uintptr_t)outcome->verdict.rule, outcome->check};
    return GSIZE_TO_POINTER(digest_bytes(0, parts, sizeof parts));
}

static void add_outcome(Task *task, Outcome outcome)
{
    Digest key = digest_number(GPOINTER_TO_SIZE(outcome_key(&outcome)),
                               (uint64_t)outcome.verdict.verdict << 2 |
                                   (uint64_t)outcome.is_trouble << 1 | outcome.open);
    if (!g_hash_table_add(task->distinct, GSIZE_TO_POINTER(key)))
        return;
    g_array_append_val(task->outcomes, outcome);
    task->open_count += outcome.open;
    task->is_promising |= outcome.open && !outcome.site.file;
}

static Outcome outcome_of(const Scene *scene, const Check *check, Point site)
{
    Outcome outcome = {.site = where_of(scene->analysis->program, site),
                       .verdict = {check->rule->id, VERDICT_PROVED, NULL}};
    g_ptr_array_find(check->rule->checks, check, &outcome.check);
    return outcome;
}

static void add_trouble(Task *task, Outcome outcome, const char *trouble, bool decides)
{
    outcome.verdict = (RuleVerdict){outcome.verdict.rule, VERDICT_UNKNOWN, trouble};
    outcome.is_trouble = decides;
    add_outcome(task, outcome);
}

static Judgment judge_difference(const Scene *scene, const Check *check, Term *more, Term *less)
{
    return more == less ? (Judgment){0}
                        : judge(scene, check, term_and(more, term_not(less)), scene->store->guard);
}

static void note_excuses(const Scene *scene, const Check *check, const GPtrArray *sets, Term *fails,
                         Where site)
{
    EACH (const NameSet, set, sets) {
        Scene without = *scene;
        without.left_out = set;
        if (formula_mentions(check->when, &set->named) &&
            judge_difference(scene, check, formula_term(check->when, &without), fails).cause_count)
            g_array_append_vals(scene->analysis->excuses, &(Excuse){set, check->rule->id, site}, 1);
    }
}

/* Returns whether the callers decide. */
static bool apply_check(Task *task, const Scene *scene, const Check *check, Point site)
{
    const Analysis *analysis = scene->analysis;
    Bounds fails = formula_bounds(check->when, scene);
    Judgment judgment = judge(scene, check, fails.surely, scene->store->guard);
    Outcome outcome = outcome_of(scene, check, site);
    /* Which callers would have been followed is not known either. */
    Judgment rest =
        fails.trouble ? judge_difference(scene, check, fails.maybe, fails.surely) : (Judgment){0};
    if (rest.cause_count || rest.doubt)
        add_trouble(task, outcome, fails.trouble, rest.cause_count || rest.callers_know);
    if (analysis->excuses) {
        note_excuses(scene, check, analysis->model->contexts, fails.surely, outcome.site);
        note_excuses(scene, check, analysis->model->helpers, fails.surely, outcome.site);
    }
    for (unsigned i = 0; i < judgment.cause_count; i++) {
        g_ptr_array_add(task->suspects, make_suspect(scene, check, &judgment.causes[i], site));
        outcome.verdict.verdict = VERDICT_VIOLATED;
    }
    if (judgment.cause_count || !judgment.doubt)
        add_outcome(task, outcome);
    if (judgment.doubt)
        add_outcome(task, (Outcome){outcome.site,
                                    {check->rule->id, VERDICT_UNKNOWN, judgment.doubt},
                                    outcome.check,
                                    judgment.callers_know,
                                    judgment.doubt_source,
                                    false});
    for (unsigned i = 0; i < judgment.want_count; i++)
        add_unique(task->wants, judgment.wants[i]);
    task->is_promising |= judgment.is_promising;
    return judgment.callers_know;
}

/* A static helper's pointer to a bare number may as well point to a variable of its caller. */
static bool may_be_callers_variable(const Scene *scene)
{
    const Entity *root = scene->run->root->function;
    const Origin *pointer = origin_of(scene->store->pointer.term);
    return scene->analysis->program->environment.roles[scene->store->kind] == ROLE_RAW_ENTRY &&
           pointer && pointer->root == root && root->referrers->len &&
           scene->store->point.frame == scene->run->root;
}

/* The line may be the store's own, or that of a call which leads to it. */
static bool is_asked_about(const Analysis *analysis, Point point)
{
    for (; analysis->options->explain_file && point.frame;
         point = (Point){point.frame->caller, point.frame->call}) {
        Where where = where_of(analysis->program, point);
        if (where.file == analysis->options->explain_file &&
            where.line == analysis->options->explain_line)
            return true;
    }
    return false;
}

static void note_enclosing(Task *task, const Scene *scene)
{
    for (const Frame *frame = scene->frame; frame; frame = frame->caller)
        EACH (const NameSet, context, scene->analysis->model->contexts)
            if (is_member(context, frame->function))
                add_unique(task->enclosing, frame->function);
}

static void judge_store(Task *task, const Scene *scene)
{
    const Analysis *analysis = scene->analysis;
    Point site = store_site(analysis->program, scene->store);
    if (!site.frame || may_be_callers_variable(scene)) {
        add_outcome(task, (Outcome){.open = true});
        return;
    }
    note_enclosing(task, scene);
    bool early = scene->phase->functions, open = false;
    const Flow *flow = scene->store->value.flow;
    EACH (const Rule, rule, analysis->model->rules) {
        EACH (const Check, check, rule->checks) {
            if (check->doubt && (check->on == ON_STORE || check->on == ON_CONVERSION))
                add_trouble(task, outcome_of(scene, check, site), check->doubt, true);
            if (check_applies(check, early ? ON_EARLY_STORE : ON_STORE))
                open |= apply_check(task, scene, check, site);
            if (check_applies(check, ON_CONVERSION) && flow && flow->is_truncated)
                add_outcome(task, (Outcome){.site = where_of(analysis->program, site),
                                            .verdict = {rule->id, VERDICT_VIOLATED, NULL}});
        }
    }
    if (analysis->options->map &&
        sight_store(scene, where_of(analysis->program, area_point(scene, site)), task->sightings))
        add_outcome(task, (Outcome){.open = true});
    if (!early && !open && is_asked_about(analysis, site))
        explain_store(scene, task->explanations);
}

/* Such a function has a task of its own, which sees the loss for any arguments. */
static bool is_callees_own(const Loss *loss)
{
    const Frame *frame = loss->point.frame;
    return frame == loss->use.frame && frame->caller && frame->function->may_lose;
}

typedef struct {
    const Analysis *analysis;
    Task *task;
    Run *run;
} Hearing;

static void judge_run(void *data)
{
    const Hearing *hearing = data;
    Task *task = hearing->task;
    task_reset(task);
    EACH (const Store, store, hearing->run->stores)
        judge_store(task, &(Scene){hearing->analysis, hearing->run, task->phase, store->point.frame,
                                   .store = store, .doubted = task->doubted});
    /* Whether flags that the result lacks are missed is for the callers to tell. */
    if (hearing->run->result.flow && hearing->run->result.flow->lost)
        add_outcome(task, (Outcome){.open = true});
    EACH (const Loss, loss, hearing->run->losses)
        if (!task->phase->functions && !is_callees_own(loss))
            judge_loss(&(Scene){hearing->analysis, hearing->run, task->phase, loss->point.frame,
                                .loss = loss},
                       task->suspects);
}

void task_run(const Analysis *analysis, Task *task)
{
    g_autoptr(Run) run =
        run_function(analysis->program, task->function,
                     &(RunOptions){.state = task->phase->state, .so_far = task->phase->so_far});
    task->exhausted = run->exhausted;
    task->steps = run->steps;
    bits_isolate(judge_run, &(Hearing){analysis, task, run});

    EACH (Entity, function, analysis->program->consulted)
        if (function->followed && function != task->function &&
            g_hash_table_contains(run->entered, function))
            g_ptr_array_add(task->entered, function);
}
