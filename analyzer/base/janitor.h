/* Cleans up after this process: temporary folders however it ends, and the programs that it started
 * if a signal ends it. */
#pragma once

#include "base/base.h"

/* Call it while there is one thread. */
bool janitor_start(GError **error);

/* The calling thread does the work, so it is the one that a signal must halt. */
void janitor_watch_thread(void);
/* Says that the calling thread begins or ends to help that one, which is to join it. */
void janitor_watch_helper(bool helps);

/* The folder goes, with all that it holds, when this process ends. */
void remove_at_exit(const char *folder);

/* Returns when the folders are gone. */
void janitor_finish(void);
