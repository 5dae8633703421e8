/* Cases, ranges and falling through. */
#include <linux/mm.h>

void falls_into_filter(pte_t *p, int kind)
{
    pteval_t flags = _PAGE_BASE;
    switch (kind) {
    case 1:
        flags |= _PAGE_GLOBAL;
        __attribute__((fallthrough));
    case 2 ... 5:
        flags &= __default_kernel_pte_mask;
        break;
    default:
        flags |= _PAGE_PCD;
    }
    set_pte(p, pfn_pte(1, __pgprot(flags))); /* proved */
}

void breaks_before_filter(pte_t *p, int kind)
{
    pteval_t flags = _PAGE_BASE;
    switch (kind) {
    case 1:
        flags |= _PAGE_GLOBAL; /* expect: unfiltered-global */
        break;
    case 2:
        flags &= __default_kernel_pte_mask;
    }
    set_pte(p, pfn_pte(1, __pgprot(flags))); /* violated: unfiltered-global */
    if (kind == 2)
        set_pte(p, pfn_pte(1, __pgprot(flags))); /* proved */
}
