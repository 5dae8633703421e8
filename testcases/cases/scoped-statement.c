/* A macro that runs its statement once, by stepping back to a break, makes no loop. */
#include <linux/mm.h>

bool locked(void);

#define with_lock                                                                                  \
    for (; locked(); ({ goto done; }))                                                             \
        if (0) {                                                                                   \
        done:                                                                                      \
            break;                                                                                 \
        } else

void toggle(pte_t *p)
{
    pteval_t flags = _PAGE_GLOBAL;
    with_lock
    {
        flags ^= _PAGE_GLOBAL;
        set_pte(p, __pte(flags)); /* proved */
    }
}
