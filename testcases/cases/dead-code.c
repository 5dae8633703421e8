/* The tests' configuration has X86_64 and nothing else. */
#include <linux/mm.h>

void map(pte_t *p)
{
    pteval_t off = _PAGE_BASE, on = _PAGE_BASE;
    if (IS_ENABLED(CONFIG_ABSENT))
        off |= _PAGE_GLOBAL;
    if (IS_ENABLED(CONFIG_X86_64))
        on |= _PAGE_GLOBAL;                /* expect: unfiltered-global */
    set_pte(p, pfn_pte(1, __pgprot(off))); /* proved */
    set_pte(p, pfn_pte(1, __pgprot(on)));  /* violated: unfiltered-global */
}
