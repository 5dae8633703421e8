#include "solve/task.h"

#include "bind/contexts.h"
#include "bind/meaning.h"
#include "explain/explain.h"
#include "explain/finding.h"
#include "program/demand.h"
#include "program/uses.h"
#include "solve/conversions.h"
#include "solve/describe.h"
#include "solve/given.h"
#include "solve/judge.h"
#include "solve/map.h"
#include "solve/outcomes.h"

Task *task_new(Entity *function, const Phase *phase, Ascent ascent)
{
    Task *task = g_new(Task, 1);
    *task = (Task){.function = function,
                   .phase = phase,
                   .ascent = ascent,
                   .outcomes = g_array_new(false, true, sizeof(Outcome)),
                   .drafts = g_ptr_array_new_with_free_func(draft_free),
                   .distinct = g_hash_table_new(NULL, NULL),
                   .area_stores = g_array_new(false, false, sizeof(AreaStore)),
                   .explanations = g_ptr_array_new_with_free_func(explanation_free),
                   .to_trace = g_ptr_array_new(),
                   .to_load = g_ptr_array_new(),
                   .table_holders = g_array_new(false, false, sizeof(TableHolder)),
                   .entered = g_ptr_array_new(),
                   .enclosing = g_ptr_array_new()};
    return task;
}

void task_free(void *pointer)
{
    Task *task = pointer;
    g_array_unref(task->outcomes);
    g_hash_table_unref(task->distinct);
    g_array_unref(task->area_stores);
    g_ptr_array_unref(task->drafts);
    g_ptr_array_unref(task->explanations);
    g_ptr_array_unref(task->to_trace);
    g_ptr_array_unref(task->to_load);
    g_array_unref(task->table_holders);
    g_ptr_array_unref(task->entered);
    g_ptr_array_unref(task->enclosing);
    g_free(task);
}

void task_reset(Task *task)
{
    g_array_set_size(task->outcomes, 0);
    g_hash_table_remove_all(task->distinct);
    g_array_set_size(task->area_stores, 0);
    g_ptr_array_set_size(task->drafts, 0);
    g_ptr_array_set_size(task->explanations, 0);
    g_ptr_array_set_size(task->to_trace, 0);
    g_ptr_array_set_size(task->to_load, 0);
    g_array_set_size(task->table_holders, 0);
    task->open_count = 0;
    task->is_promising = false;
    g_ptr_array_set_size(task->entered, 0);
    g_ptr_array_set_size(task->enclosing, 0);
}

static Judgment judge_difference(const Situation *situation, const Check *check, Term *more,
                                 Term *less)
{
    return more == less
               ? (Judgment){0}
               : judge(situation, check, term_and(more, term_not(less)), situation->store->guard);
}

static void note_excuses(const Situation *situation, const Check *check, const GPtrArray *sets,
                         Term *fails, Where site)
{
    EACH (const NameSet, set, sets) {
        Situation without = *situation;
        without.left_out = set;
        if (formula_mentions(check->when, &set->named) &&
            judge_difference(situation, check, formula_term(check->when, &without), fails)
                .cause_count)
            g_array_append_vals(situation->analysis->excuses, &(Excuse){set, check->rule->id, site},
                                1);
    }
}

/* Returns whether the callers decide. */
static bool apply_check(Task *task, const Situation *situation, const Check *check, Point site)
{
    const Analysis *analysis = situation->analysis;
    Bounds fails = formula_bounds(check->when, situation);
    Judgment judgment = judge(situation, check, fails.surely, situation->store->guard);
    if (is_comparison(check)) {
        task_take_causes(task, situation, check, &judgment, site);
        return false;
    }
    if (!judgment.doubt && situation->invocation->has_unseen_peers)
        judgment.doubt = "what other calls through a pointer give its function";
    Outcome outcome = outcome_of(situation, check, site);
    /* Which callers would have been followed is not known either. */
    Judgment rest = fails.trouble ? judge_difference(situation, check, fails.maybe, fails.surely)
                                  : (Judgment){0};
    if (rest.cause_count || rest.doubt)
        add_trouble(task, outcome, fails.trouble, rest.cause_count || rest.callers_know);
    if (analysis->excuses) {
        note_excuses(situation, check, analysis->model->contexts, fails.surely, outcome.site);
        note_excuses(situation, check, analysis->model->helpers, fails.surely, outcome.site);
    }
    task_take_causes(task, situation, check, &judgment, site);
    if (!judgment.cause_count && !judgment.doubt)
        add_outcome(task, outcome);
    if (judgment.doubt)
        add_outcome(task, (Outcome){outcome.site,
                                    {check->rule->id, VERDICT_UNKNOWN, judgment.doubt},
                                    outcome.check,
                                    judgment.callers_know,
                                    judgment.doubt_source,
                                    false});
    return judgment.callers_know;
}

/* A parameter that points to a bare number, or that some call points to a copy, may be for a
 * result.
 */
static bool may_be_callers_variable(const Situation *situation)
{
    const Entity *root = situation->run->root->function;
    const Origin *pointer = origin_of(situation->store->pointer.term);
    if (!pointer || pointer->root != root || !root->referrers->len || situation->store->field)
        return false;
    if (situation->analysis->program->environment.roles[situation->store->kind] == ROLE_RAW_ENTRY)
        return situation->store->point.invocation == situation->run->root;
    return pointer->parameter &&
           has_bit(root->given_copies, (unsigned)(pointer->parameter - entity_slots(root)));
}

/* Only they can tell whether a call through their pointer writes at all. */
static bool may_be_no_store(const Situation *situation)
{
    const Origin *value = origin_of(situation->store->value.term);
    return situation->run->options.callers == CALLERS_RUN &&
           (may_be_callers_variable(situation) || (value && value->is_supposed && value->root));
}

/* The line may be the store's own, or that of a call which leads to it. */
static bool is_asked_about(const Analysis *analysis, Point point)
{
    for (; analysis->options->explain_file && point.invocation;
         point = (Point){point.invocation->caller, point.invocation->call}) {
        Where where = where_of(analysis->program, point);
        if (where.file == analysis->options->explain_file &&
            where.line == analysis->options->explain_line)
            return true;
    }
    return false;
}

static void note_enclosing(Task *task, const Situation *situation)
{
    for (const Invocation *invocation = situation->invocation; invocation;
         invocation = invocation->caller)
        EACH (const NameSet, context, situation->analysis->model->contexts)
            if (is_member(context, invocation->function))
                add_unique(task->enclosing, invocation->function);
}

static void judge_store(Task *task, const Situation *situation)
{
    const Analysis *analysis = situation->analysis;
    Point site = store_site(analysis->program, situation->store);
    if (!site.invocation || may_be_no_store(situation)) {
        add_outcome(task, (Outcome){.open = true});
        return;
    }
    note_enclosing(task, situation);
    bool early = situation->phase->functions, open = false;
    const Flow *flow = situation->store->value.flow;
    EACH (const Rule, rule, analysis->model->rules) {
        EACH (const Check, check, rule->checks) {
            const char *doubt = bound_check(&analysis->binding, check)->doubt;
            if (doubt && (check->on == ON_STORE || check->on == ON_CONVERSION))
                add_trouble(task, outcome_of(situation, check, site), doubt, true);
            if (check_applies(&analysis->binding, check, early ? ON_EARLY_STORE : ON_STORE))
                open |= apply_check(task, situation, check, site);
            if (check_applies(&analysis->binding, check, ON_CONVERSION) && flow &&
                flow->is_truncated)
                add_outcome(task, (Outcome){.site = where_of(analysis->program, site),
                                            .verdict = {rule->id, VERDICT_VIOLATED, NULL}});
        }
    }
    if (!early)
        judge_rebuild(task, situation, site);
    if (analysis->options->map &&
        note_area_stores(situation, where_of(analysis->program, area_point(situation, site)),
                         task->area_stores))
        add_outcome(task, (Outcome){.open = true});
    if (!early && !open && is_asked_about(analysis, site))
        explain_store(situation, task->explanations);
}

/* Such a function has a task of its own, which sees the loss for any arguments. */
static bool is_callees_own(const Loss *loss)
{
    const Invocation *invocation = loss->point.invocation;
    return invocation == loss->use.invocation && invocation->caller &&
           invocation->function->may_lose;
}

typedef struct {
    const Analysis *analysis;
    Task *task;
    Run *run;
} FinishedRun;

static void judge_run(void *data)
{
    const FinishedRun *finished = data;
    Task *task = finished->task;
    task_reset(task);
    EACH (const Store, store, finished->run->stores)
        judge_store(task, &(Situation){finished->analysis, finished->run, task->phase,
                                       store->point.invocation, .store = store,
                                       .doubted = task->doubted});
    if (!task->phase->functions)
        judge_accessors(task,
                        &(Situation){finished->analysis, finished->run, .phase = task->phase});
    /* Whether flags that the result lacks are missed is for the callers to tell. */
    if (finished->run->result.flow && finished->run->result.flow->lost)
        add_outcome(task, (Outcome){.open = true});
    EACH (const Loss, loss, finished->run->losses)
        if (!task->phase->functions && !is_callees_own(loss))
            judge_loss(&(Situation){finished->analysis, finished->run, task->phase,
                                    loss->point.invocation, .loss = loss},
                       task->drafts);
}

/* Each call through such a field is itself judged as the store of its entry. */
static bool is_store_hook(Entity *function)
{
    const Uses *uses = uses_of_address(function);
    EACH (const Entity, holder, uses->holders)
        if (!(holder->traits & TRAIT_STORE_HOOK))
            return false;
    return uses->holders->len && !uses->is_lost;
}

void task_run(const Analysis *analysis, Task *task)
{
    uint64_t hit_before = budgets_hit;
    budgets_hit = 0;
    RunOptions options = {.state = task->phase->state,
                          .so_far = task->phase->so_far,
                          .callers = task->callers,
                          .entry_arguments = task->callers == CALLERS_BEHIND_POINTER &&
                                             is_store_hook(task->function)};
    g_autoptr(Run) run = run_function(analysis->program, task->function, &options);
    task->exhausted = run->exhausted;
    task->steps = run->steps;
    bits_isolate(judge_run, &(FinishedRun){analysis, task, run});
    g_ptr_array_extend(task->to_load, run->to_load, NULL, NULL);
    g_array_append_vals(task->table_holders, run->table_holders->data, run->table_holders->len);
    EACH (Entity, function, analysis->program->read)
        if (is_followed(function) && function != task->function &&
            g_hash_table_contains(run->entered, function))
            g_ptr_array_add(task->entered, function);
    task->budgets_hit = budgets_hit;
    budgets_hit = hit_before;
}
