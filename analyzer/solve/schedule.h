/* The tasks of a survey, and the order in which they run. */
#pragma once

#include "solve/task_cache.h"

typedef struct {
    Analysis *analysis;
    TaskCache *task_cache;
    GPtrArray *tasks;
    GHashTable *by_function; /* Entity -> Task[], one for each phase */
    GQueue queue, postponed;
    GPtrArray *waiting;       /* tasks that want something traced or loaded */
    GPtrArray *followed;      /* the tasks that have asked their callers */
    GPtrArray *table_holders; /* Entity: each function that reads one may store an entry */
    GHashTable *informed; /* a digest for each such reader, and each caller through a pointer, that
                             is queued */
    GHashTable *cut_off;  /* followed function -> why its callers were not all run */
    GHashTable *decided;  /* outcome_key() of the closed outcomes */
    bool has_news;        /* there are functions to queue once the wanted files are loaded */
    unsigned runs;
    uint64_t steps;
} Survey;

Survey survey_new(Analysis *analysis);
void survey_clear(Survey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

/* By phase; NULL where there is none. */
Task **tasks_of(const Survey *survey, const Entity *function);
/* Queues the function in each phase in which it can run. */
void enqueue(Survey *survey, Entity *function, Ascent ascent);
void requeue(Survey *survey, Task *task);
/* NULL if there is none, or if what is wanted should be fetched first. */
Task *next_task(Survey *survey);

static inline Ascent ascent_above(const Task *task)
{
    return (Ascent){task->ascent.callers + 1, task->ascent.steps + task->steps};
}
