/* What one round of a loop does to the flags is seen in the next. */
#include <linux/mm.h>

bool again(void);

void second_round(pte_t *p, unsigned long count)
{
    pteval_t flags = _PAGE_BASE;
    while (count--) {
        set_pte(p, pfn_pte(1, __pgprot(flags))); /* violated: unfiltered-global */
        flags |= _PAGE_GLOBAL;                   /* expect: unfiltered-global */
    }
}

void retries(pte_t *p)
{
    pteval_t flags = _PAGE_BASE;
retry:
    set_pte(p, pfn_pte(1, __pgprot(flags))); /* violated: unfiltered-global */
    flags |= _PAGE_GLOBAL;                   /* expect: unfiltered-global */
    if (again())
        goto retry;
}

/* What one variable gets from another is that one's value of the iteration before. */
void lagging(pte_t *p, unsigned int count)
{
    pteval_t ahead = _PAGE_ACCESSED, behind = _PAGE_BASE;
    for (unsigned int i = 0; i < count; i++) {
        behind = ahead;
        ahead |= _PAGE_PRESENT;
    }
    pteval_t global = __default_kernel_pte_mask & _PAGE_GLOBAL;
    set_pte(p, __pte(behind | global)); /* expect: nonpresent-global */
}
