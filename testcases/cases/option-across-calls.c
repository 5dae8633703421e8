/* A plain option that only a table's function sets is the same on both sides of a call. */
#include <linux/mm.h>

static int disabled;

static void disable(void)
{
    disabled = 1;
}

struct handler {
    void (*run)(void);
} handler = {disable};

void map(pte_t *p, struct handler *other)
{
    pteval_t flags = disabled ? _PAGE_BASE : _PAGE_BASE | _PAGE_GLOBAL;
    other->run();
    if (!disabled)
        flags &= ~_PAGE_GLOBAL;
    set_pte(p, pfn_pte(1, __pgprot(flags))); /* proved */
}
