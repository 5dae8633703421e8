/* A variable holds its initial value or whatever is written to it. */
#include <linux/mm.h>

static pteval_t harmless = _PAGE_BASE;
static pteval_t spoiled = _PAGE_BASE;
extern pteval_t undefined;

void configure(void)
{
    harmless = _PAGE_BASE | _PAGE_PCD;
    spoiled = __PAGE_KERNEL; /* expect: unfiltered-global */
}

void map(pte_t *p)
{
    set_pte(p, pfn_pte(1, __pgprot(harmless)));  /* proved */
    set_pte(p, pfn_pte(1, __pgprot(spoiled)));   /* violated: unfiltered-global */
    set_pte(p, pfn_pte(1, __pgprot(undefined))); /* unknown */
}
