/* Flags that a loop leaves alone stay known. */
#include <linux/mm.h>

void steady(pte_t *p, unsigned long count)
{
    pte_t entry = pfn_pte(1, PAGE_KERNEL);
    for (unsigned long i = 0; i < count; i++) {
        set_pte(p + i, entry); /* proved */
        pte_val(entry) |= _PAGE_PCD;
    }
}

void counted(pte_t *p)
{
    pteval_t bit = _PAGE_RW;
    for (int i = 0; i < 3; i++)
        bit <<= 1;
    set_pte(p, pfn_pte(1, __pgprot(_PAGE_PRESENT | bit))); /* proved */
}

void runs_once_at_least(pte_t *p, int count)
{
    pteval_t flags = __PAGE_KERNEL_RO;
    do
        flags &= __default_kernel_pte_mask;
    while (--count > 0);
    set_pte(p, pfn_pte(1, __pgprot(flags))); /* proved */
}
