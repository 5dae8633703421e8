#include "base/cores.h"

#include <glib.h>

enum { POLL_MICROSECONDS = 2000 };

static _Atomic unsigned allowed = 1, used;

void cores_allow(unsigned count)
{
    allowed = count;
}

void cores_use(unsigned count)
{
    used = count;
}

unsigned cores_spare(void)
{
    unsigned taken = used;
    return allowed - MIN(taken, allowed);
}

void cores_wait_for_spare(void)
{
    while (!cores_spare())
        g_usleep(POLL_MICROSECONDS);
}
