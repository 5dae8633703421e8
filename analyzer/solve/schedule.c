#include "solve/schedule.h"

/* The callers of so much code are run last, when what it depends on has settled. */
enum { COSTLY_STEPS = 10000 };

Survey survey_new(Analysis *analysis)
{
    return (Survey){.analysis = analysis,
                    .task_cache = task_cache_open(analysis),
                    .tasks = g_ptr_array_new_with_free_func(task_free),
                    .by_function = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                    .waiting = g_ptr_array_new(),
                    .followed = g_ptr_array_new(),
                    .table_holders = g_ptr_array_new(),
                    .informed = g_hash_table_new(NULL, NULL),
                    .cut_off = g_hash_table_new(NULL, NULL),
                    .decided = g_hash_table_new(NULL, NULL)};
}

void survey_clear(Survey *survey)
{
    task_cache_close(survey->task_cache);
    g_ptr_array_unref(survey->tasks);
    g_ptr_array_unref(survey->waiting);
    g_ptr_array_unref(survey->followed);
    g_ptr_array_unref(survey->table_holders);
    g_hash_table_unref(survey->by_function);
    g_hash_table_unref(survey->informed);
    g_hash_table_unref(survey->cut_off);
    g_hash_table_unref(survey->decided);
}

Task **tasks_of(const Survey *survey, const Entity *function)
{
    Task **tasks = g_hash_table_lookup(survey->by_function, function);
    if (!tasks)
        g_hash_table_insert(survey->by_function, (void *)function,
                            tasks = g_new0(Task *, survey->analysis->phases->len));
    return tasks;
}

void requeue(Survey *survey, Task *task)
{
    if (!task->queued)
        g_queue_push_tail(task->ascent.steps < COSTLY_STEPS ? &survey->queue : &survey->postponed,
                          task);
    task->queued = true;
}

void enqueue(Survey *survey, Entity *function, Ascent ascent)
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

Task *next_task(Survey *survey)
{
    return g_queue_pop_head(survey->queue.length || survey->waiting->len ? &survey->queue
                                                                         : &survey->postponed);
}
