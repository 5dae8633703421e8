/* Worker processes that take a line and answer with a line. A crash costs only one job. */
#pragma once

#include "base/base.h"

typedef struct Pool Pool;

typedef struct {
    char *request;
    const char *label;   /* for the progress line */
    const char *failure; /* set by pool_finish(); NULL if the job was done */
} Job;

/* For one job of a parser or another engine: PTEFLOW_ENGINE_TIMEOUT, or else five minutes. */
int64_t job_seconds(void);

Pool *pool_new(const char *program, unsigned size);
void pool_free(Pool *pool);
/* Starts the job at once if a worker is free. */
void pool_add(Pool *pool, Job *job);
void pool_finish(Pool *pool);
