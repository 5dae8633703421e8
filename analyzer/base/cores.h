/* Shares the cores that -j allows: work in the background gets those that the foreground leaves. */
#pragma once

void cores_allow(unsigned count);
/* Says how many the foreground uses from now on. */
void cores_use(unsigned count);

unsigned cores_spare(void);
void cores_wait_for_spare(void);
