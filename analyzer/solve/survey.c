#include "solve/survey.h"

#include "base/progress.h"
#include "bind/contexts.h"
#include "bind/gather.h"
#include "bind/troubles.h"
#include "solve/describe.h"
#include "solve/judge.h"
#include "solve/map.h"
#include "solve/task_cache.h"

enum {
    MAX_CALLER_DEPTH = 16,
    MAX_CALLER_FILES = 400,
    MAX_WRITER_FILES = 24,
    MAX_ASCENT_STEPS = 500000,
    MAX_VAGUE_ASCENT_STEPS = 40000,
    MAX_STEPS = 60000000,
    /* The callers of so much code are run last, when what it depends on has settled. */
    COSTLY_STEPS = 10000
};

typedef struct {
    Analysis *analysis;
    TaskCache *task_cache;
    GPtrArray *tasks;
    GHashTable *by_function; /* Entity -> Task[], one for each phase */
    GQueue queue, postponed;
    GPtrArray *waiting;  /* tasks that want something traced */
    GHashTable *cut_off; /* followed function -> why its callers were not all run */
    GHashTable *decided; /* outcome_key() of the closed outcomes */
    unsigned runs;
    uint64_t steps;
} Survey;

static Task **tasks_of(const Survey *survey, const Entity *function)
{
    Task **tasks = g_hash_table_lookup(survey->by_function, function);
    if (!tasks)
        g_hash_table_insert(survey->by_function, (void *)function,
                            tasks = g_new0(Task *, survey->analysis->phases->len));
    return tasks;
}

static void requeue(Survey *survey, Task *task)
{
    if (!task->queued)
        g_queue_push_tail(task->ascent.steps < COSTLY_STEPS ? &survey->queue : &survey->postponed,
                          task);
    task->queued = true;
}

static void enqueue(Survey *survey, Entity *function, Ascent ascent)
{
    const GPtrArray *phases = survey->analysis->phases;
    if (function->class != ENTITY_FUNCTION || function->body->flags & IR_BROKEN)
        return;
    Task **tasks = tasks_of(survey, function);
    for (unsigned i = 0; i < phases->len; i++) {
        const Phase *phase = phases->pdata[i];
        if (phase->functions && !g_hash_table_contains(phase->functions, function))
            continue;
        if (!tasks[i])
            g_ptr_array_add(survey->tasks, tasks[i] = task_new(function, phase, ascent));
        tasks[i]->ascent = (Ascent){MIN(tasks[i]->ascent.callers, ascent.callers),
                                    MIN(tasks[i]->ascent.steps, ascent.steps)};
        requeue(survey, tasks[i]);
    }
}

static bool is_used(Entity *function)
{
    g_autoptr(GPtrArray) users = g_ptr_array_new();
    g_ptr_array_add(users, function);
    EACH (const Entity, user, users) {
        if (!entity_in_header(user))
            return true;
        EACH (Entity, referrer, user->referrers)
            add_unique(users, referrer);
    }
    return false;
}

static Ascent ascent_above(const Task *task)
{
    return (Ascent){task->ascent.callers + 1, task->ascent.steps + task->steps};
}

static void enqueue_callers(Survey *survey, const Task *task)
{
    EACH (Entity, referrer, task->function->referrers)
        enqueue(survey, referrer, ascent_above(task));
    EACH (const Entity, field, task->function->pointers)
        EACH (Entity, caller, field->referrers)
            enqueue(survey, caller, ascent_above(task));
}

static void ask_callers(Survey *survey, const Task *task)
{
    Entity *function = task->function;
    bool has_outside_callers =
        !(function->declared.flags & IR_PRIVATE) || entity_in_header(function);
    if (task->ascent.callers >= MAX_CALLER_DEPTH ||
        ascent_above(task).steps >
            (task->is_promising ? MAX_ASCENT_STEPS : MAX_VAGUE_ASCENT_STEPS) ||
        survey->steps > MAX_STEPS) {
        g_hash_table_insert(survey->cut_off, function, "its callers lie too many calls away");
        return;
    }
    if (!function->followed && has_outside_callers &&
        !loader_want_users(survey->analysis->loader, function->name, MAX_CALLER_FILES))
        g_hash_table_insert(survey->cut_off, function, "too many files call it");
    function->followed = true;
    enqueue_callers(survey, task);
}

static Task *next_task(Survey *survey)
{
    return g_queue_pop_head(survey->queue.length || survey->waiting->len ? &survey->queue
                                                                         : &survey->postponed);
}

static void run_queue(Survey *survey)
{
    for (Task *task; (task = next_task(survey));) {
        task->queued = false;
        if (survey->runs++ % 64 == 0)
            progress("pteflow: analysing %s()", task->function->name);
        unsigned was_open = task->open_count;
        task_cache_run(survey->task_cache, task);
        survey->steps += task->steps;
        /* What is traced next may settle it without its callers. */
        if (task->wants->len) {
            add_unique(survey->waiting, task);
            task->open_count = was_open;
        } else if (task->open_count > was_open) {
            ask_callers(survey, task);
        }
    }
}

static const Task *followed_callee(const Survey *survey, const Entity *caller)
{
    Program *program = survey->analysis->program;
    const IrInstr *code = entity_code(caller);
    for (const IrInstr *instr = code; instr < code + caller->body->instr_count; instr++) {
        if (IR_OPS[instr->op].a == OPERAND_SYMBOL && caller->unit->symbols[instr->a]->followed)
            return tasks_of(survey, caller->unit->symbols[instr->a])[0];
        if (instr->op != IR_CALL_POINTER || code[instr->a].op != IR_LOAD || !code[instr->a].name)
            continue;
        EACH (const Entity, target,
              program_field(program, caller->unit, code[instr->a].name)->pointers)
            if (target->followed)
                return tasks_of(survey, target)[0];
    }
    return NULL;
}

static void consider_definitions(Survey *survey)
{
    Analysis *analysis = survey->analysis;
    EACH (Entity, entity, analysis->defined) {
        const Task *callee = followed_callee(survey, entity);
        if (entity->may_store || entity->may_lose)
            enqueue(survey, entity, (Ascent){0});
        if (callee)
            enqueue(survey, entity, ascent_above(callee));
    }
    g_ptr_array_set_size(analysis->defined, 0);
}

static bool want_writers(const Analysis *analysis, const Entity *entity)
{
    if (entity->class == ENTITY_FUNCTION) {
        if (!entity->body)
            loader_want_definition(analysis->loader, entity->name);
        return true;
    }
    if (entity->declared.flags & IR_PRIVATE)
        return true;
    if (entity->class == ENTITY_VARIABLE)
        return loader_want_users(analysis->loader, entity->name, MAX_WRITER_FILES);
    /* A file that gives a value to a field of a flag type has the vocabulary, and is loaded. */
    return loader_want_member_users(analysis->loader, strrchr(entity->name, '.') + 1,
                                    MAX_WRITER_FILES) ||
           is_flag_role(
               value_role(analysis->program, entity->declared.kind, entity->declared.flags));
}

static void trace_wanted(Survey *survey)
{
    EACH (Task, task, survey->waiting) {
        EACH (Entity, entity, task->wants)
            if (!entity->traced)
                entity->given_up = !(entity->traced = want_writers(survey->analysis, entity));
        requeue(survey, task);
    }
    g_ptr_array_set_size(survey->waiting, 0);
}

static bool has_entered(const Survey *survey, const Entity *caller, const Entity *function)
{
    const Task *task = tasks_of(survey, caller)[0];
    return task && g_ptr_array_find(task->entered, function, NULL);
}

static bool takes_address(const Entity *referrer, const Entity *function)
{
    for (uint32_t i = 0; i < referrer->body->instr_count; i++)
        if (entity_code(referrer)[i].op == IR_SYMBOL_ADDRESS &&
            referrer->unit->symbols[entity_code(referrer)[i].a] == function)
            return true;
    return false;
}

/* Why the callers' runs do not cover every call of the function, or NULL if they do. */
static const char *why_uncovered(const Survey *survey, const Entity *function)
{
    const char *reason = g_hash_table_lookup(survey->cut_off, function);
    bool called_through_field = false;
    EACH (const Entity, field, function->pointers)
        EACH (const Entity, caller, field->referrers)
            called_through_field |= has_entered(survey, caller, function);
    EACH (const Entity, referrer, function->referrers) {
        const Task *task = tasks_of(survey, referrer)[0];
        /* A variable that nothing reads and no field fills is an export. */
        bool harmless = referrer->class == ENTITY_VARIABLE && !referrer->referrers->len &&
                        !function->pointers->len;
        if (referrer->body->flags & IR_BROKEN || (task && task->exhausted))
            reason = intern_printf("its caller %s() could not be followed within the budget",
                                   referrer->name);
        else if (!harmless && !called_through_field && !has_entered(survey, referrer, function) &&
                 takes_address(referrer, function))
            reason = "it is called through a pointer";
    }
    return reason;
}

static void publish_findings(const Analysis *analysis, Task *task)
{
    if (task->exhausted)
        add_note(analysis->results->limits,
                 program_where(analysis->program, task->function, task->function->body->position),
                 intern_printf("some calls in %s() were not followed, for lack of budget",
                               task->function->name));
    while (task->drafts->len)
        g_ptr_array_add(analysis->drafts, g_ptr_array_steal_index(task->drafts, 0));
    while (task->explanations->len)
        g_ptr_array_add(analysis->results->explanations,
                        g_ptr_array_steal_index(task->explanations, 0));
}

static void publish(const Survey *survey, Task *task, bool open)
{
    Results *results = survey->analysis->results;
    const char *uncovered = open && task->open_count && !task->phase->functions
                                ? why_uncovered(survey, task->function)
                                : NULL;
    for (unsigned i = 0; i < task->outcomes->len; i++) {
        Outcome outcome = g_array_index(task->outcomes, Outcome, i);
        if (outcome.open != open || !outcome.site.file)
            continue;
        if (task->phase->functions && open)
            continue;
        /* A caller that nothing calls adds no behaviour, unless it is all that is known of the
         * store. */
        if (open && !uncovered && g_hash_table_contains(survey->decided, outcome_key(&outcome)))
            continue;
        if (!open)
            g_hash_table_add(survey->decided, outcome_key(&outcome));
        if (outcome.is_trouble)
            report_trouble(survey->analysis, outcome.verdict.reason);
        outcome.verdict.reason = placed_doubt(outcome.verdict.reason, outcome.source);
        if (open)
            outcome.verdict.reason = intern_printf(
                "%s; %s() gets it from its callers, and %s", outcome.verdict.reason,
                task->function->name, uncovered ? uncovered : "no C code in this build calls it");
        results_add_verdict(results, outcome.site, outcome.verdict);
    }
    if (open)
        publish_area_stores(survey->analysis, task->function, task->area_stores, !uncovered);
    else
        publish_findings(survey->analysis, task);
}

/* A header function that no loaded file uses may have users elsewhere. One is enough to count it.
 */
static void want_header_users(const Survey *survey)
{
    EACH (const Task, task, survey->tasks)
        if ((task->outcomes->len || task->drafts->len) && !task->function->followed &&
            !is_used(task->function))
            loader_want_a_user(survey->analysis->loader, task->function->name);
}

static GHashTable *list_enclosing(const Survey *survey)
{
    GHashTable *enclosing = g_hash_table_new(NULL, NULL);
    EACH (const Task, task, survey->tasks)
        EACH (Entity, function, task->enclosing)
            g_hash_table_add(enclosing, function);
    return enclosing;
}

/* A context's function that reaches no store may have handed its work to the one that it calls. */
static void doubt_idle_contexts(Survey *survey, GHashTable *enclosing)
{
    EACH (Task, task, survey->tasks)
        for (unsigned i = 0; task->drafts->len && i < task->function->referrers->len; i++) {
            Entity *caller = task->function->referrers->pdata[i];
            EACH (const NameSet, context, survey->analysis->model->contexts)
                if (!task->queued && is_member(context, caller) &&
                    !g_hash_table_contains(enclosing, caller) &&
                    !is_member(context, task->function) && !serves_only(context, task->function)) {
                    task->doubted = context;
                    requeue(survey, task);
                }
        }
}

static void work_through(Survey *survey)
{
    do {
        consider_definitions(survey);
        run_queue(survey);
        trace_wanted(survey);
    } while (gather(survey->analysis) || survey->queue.length || survey->postponed.length);
}

void survey_stores(Analysis *analysis)
{
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func(task_free),
                         waiting = g_ptr_array_new();
    g_autoptr(GHashTable) by_function = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                          cut_off = g_hash_table_new(NULL, NULL),
                          decided = g_hash_table_new(NULL, NULL);
    g_autoptr(TaskCache) task_cache = task_cache_open(analysis);
    Survey survey = {.analysis = analysis,
                     .task_cache = task_cache,
                     .tasks = tasks,
                     .by_function = by_function,
                     .waiting = waiting,
                     .cut_off = cut_off,
                     .decided = decided};
    work_through(&survey);
    want_header_users(&survey);
    gather(analysis);
    work_through(&survey);
    g_autoptr(GHashTable) enclosing = list_enclosing(&survey);
    doubt_idle_contexts(&survey, enclosing);
    if (survey.queue.length || survey.postponed.length)
        work_through(&survey);
    if (analysis->excuses)
        describe_model(analysis, enclosing);
    /* Closed verdicts first, so that open ones can tell whether a caller gave one. */
    for (int open = 0; open < 2; open++)
        EACH (Task, task, tasks)
            if (is_used(task->function))
                publish(&survey, task, open);
}
