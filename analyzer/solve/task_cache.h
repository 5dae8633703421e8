/*
 * What tasks gave in earlier checks. A record holds while the entities that its run consulted have
 * the same signatures, so an edit costs only the tasks that go through the edited function.
 */
#pragma once

#include "solve/task.h"

typedef struct TaskCache TaskCache;

TaskCache *task_cache_open(const Analysis *analysis);
/* Saves it if it has new records. */
void task_cache_close(TaskCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TaskCache, task_cache_close)

/* As task_run(), from a record if one holds. */
void task_cache_run(TaskCache *cache, Task *task);
