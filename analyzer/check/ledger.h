/*
 * What tasks gave in earlier checks. A record holds while the entities that its run consulted have
 * the same signatures, so an edit costs only the tasks that go through the edited function.
 */
#pragma once

#include "check/task.h"

typedef struct Ledger Ledger;

Ledger *ledger_open(const Analysis *analysis);
/* Saves it if it has new records. */
void ledger_close(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_close)

/* As task_run(), from a record if one holds. */
void ledger_run(Ledger *ledger, Task *task);
