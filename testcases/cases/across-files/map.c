/* Flags pass through plain.c, which no page-table word selects. */
#include <linux/mm.h>

unsigned long keep_bits(unsigned long value, unsigned long mask);

void map(pte_t *p)
{
    pteval_t right = keep_bits(__PAGE_KERNEL, __default_kernel_pte_mask);
    pteval_t wrong = keep_bits(__PAGE_KERNEL_RO, ~0UL); /* expect: unfiltered-global */
    set_pte(p, pfn_pte(1, __pgprot(right)));            /* proved */
    set_pte(p, pfn_pte(1, __pgprot(wrong)));            /* violated: unfiltered-global */
}
