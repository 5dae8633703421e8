/* A plain option is the same on both sides of a call, unless that can lead to what sets it. */
#include <linux/mm.h>

static int disabled;
static unsigned long calls;

static void disable(void)
{
    disabled = 1;
}

struct handler {
    void (*run)(void);
} handler = {disable};

static void count(void)
{
    calls++;
}

void across_other_work(pte_t *p)
{
    pteval_t flags = disabled ? _PAGE_BASE : _PAGE_BASE | _PAGE_GLOBAL;
    count();
    if (!disabled)
        flags &= ~_PAGE_GLOBAL;
    set_pte(p, pfn_pte(1, __pgprot(flags))); /* proved */
}

void across_a_handler(pte_t *p, struct handler *other)
{
    pteval_t flags = disabled ? _PAGE_BASE : _PAGE_BASE | _PAGE_GLOBAL;
    other->run();
    if (!disabled)
        flags &= ~_PAGE_GLOBAL;
    set_pte(p, pfn_pte(1, __pgprot(flags))); /* unknown */
}
