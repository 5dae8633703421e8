#include "solve/survey.h"

#include "base/progress.h"
#include "bind/contexts.h"
#include "bind/gather.h"
#include "program/demand.h"
#include "solve/callers.h"
#include "solve/describe.h"
#include "solve/publish.h"
#include "solve/selected.h"
#include "solve/unseen.h"
#include "solve/wants.h"

static void enqueue_readers(Survey *survey)
{
    EACH (const Entity, holder, survey->table_holders)
        EACH (Entity, reader, holder->referrers)
            if (is_traced(holder) &&
                g_hash_table_add(survey->informed,
                                 GSIZE_TO_POINTER(digest_number(holder->id, reader->id))))
                enqueue(survey, reader, (Ascent){0});
}

static void note_table_holders(Survey *survey, const Task *task)
{
    for (unsigned i = 0; i < task->table_holders->len; i++) {
        TableHolder held = g_array_index(task->table_holders, TableHolder, i);
        if (!add_unique(survey->table_holders, held.holder))
            continue;
        demand_table(held);
        want_traced(survey->analysis, held.holder);
        survey->has_news = true;
    }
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
        note_table_holders(survey, task);
        /* What is traced next may settle it without its callers. */
        if (task->to_trace->len && over_budget(BUDGET_WANT_ROUNDS, ++task->want_rounds))
            g_ptr_array_set_size(task->to_trace, 0);
        if (task->to_trace->len || task->to_load->len) {
            add_unique(survey->waiting, task);
            task->open_count = was_open;
        } else if (task->open_count > was_open) {
            ask_callers(survey, task);
        }
    }
}

static void fetch_wanted(Survey *survey)
{
    EACH (Task, task, survey->waiting) {
        EACH (Entity, entity, task->to_trace)
            want_traced(survey->analysis, entity);
        EACH (Entity, function, task->to_load)
            want_loaded(survey->analysis, function);
        requeue(survey, task);
    }
    g_ptr_array_set_size(survey->waiting, 0);
}

/* A header function that no loaded file uses may have users elsewhere. One is enough to count it.
 */
static void want_header_users(const Survey *survey)
{
    EACH (const Task, task, survey->tasks)
        if ((task->outcomes->len || task->drafts->len) && !is_followed(task->function) &&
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
        survey->has_news = false;
        consider_definitions(survey);
        enqueue_readers(survey);
        run_queue(survey);
        fetch_wanted(survey);
    } while (gather(survey->analysis) || survey->has_news || survey->queue.length ||
             survey->postponed.length);
}

/* A function whose callers cannot all be run is judged once more, without counting on them. */
static void do_without_callers(Survey *survey)
{
    EACH (Task, task, survey->tasks) {
        if (!task->open_count || task->phase->functions || !is_used(task->function))
            continue;
        if (why_pointer_uncovered(survey, task->function))
            task->callers = CALLERS_BEHIND_POINTER;
        else if (task->is_promising &&
                 (why_uncovered(survey, task->function) || !has_callers(task->function)))
            task->callers = CALLERS_MISSING;
        if (task->callers)
            requeue(survey, task);
    }
}

void survey_stores(Analysis *analysis)
{
    g_auto(Survey) survey = survey_new(analysis);
    want_kernel_space_givers(analysis);
    gather(analysis);
    work_through(&survey);
    want_header_users(&survey);
    gather(analysis);
    work_through(&survey);
    do_without_callers(&survey);
    work_through(&survey);
    g_autoptr(GHashTable) enclosing = list_enclosing(&survey);
    doubt_idle_contexts(&survey, enclosing);
    if (survey.queue.length || survey.postponed.length)
        work_through(&survey);
    if (analysis->excuses)
        describe_model(analysis, enclosing);
    if (analysis->options->selection)
        tie_drafts_to_selection(&survey);
    publish_tasks(&survey);
    if (analysis->options->selection)
        publish_unseen_calls(&survey);
}
