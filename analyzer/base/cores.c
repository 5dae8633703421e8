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

unsigned cores_allowed(void)
{
    return allowed;
}

unsigned cores_spare(void)
{
    unsigned taken = used;
    return allowed - MIN(taken, allowed);
}

void cores_wait(unsigned count, const _Atomic bool *is_over)
{
    while (cores_spare() < count && !(is_over && *is_over))
        g_usleep(POLL_MICROSECONDS);
}
