/* What a task gave, as bytes. */
#pragma once

#include "solve/task.h"

/* An entity that the run consulted. */
typedef struct {
    Digest id;
    uint32_t kinds;
    uint32_t line; /* where its body began, if that was consulted */
} Input;

void task_write(const Analysis *analysis, Task *task, GString *bytes);
/* Places within the inputs' bodies move as those have. */
void task_replay(const Analysis *analysis, Task *task, const Input *inputs, unsigned input_count,
                 const char *bytes);
