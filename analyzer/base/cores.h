/* Shares the cores that -j allows: work in the background gets those that the foreground leaves. */
#pragma once

#include <stdbool.h>

void cores_allow(unsigned count);
/* Says how many the foreground uses from now on. */
void cores_use(unsigned count);

unsigned cores_allowed(void);
unsigned cores_spare(void);
/* Returns when so many are spare, or the flag, if there is one, is set. */
void cores_wait(unsigned count, const _Atomic bool *is_over);
