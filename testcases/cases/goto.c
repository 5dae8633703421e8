/* A jump can skip a filter or a store. */
#include <linux/mm.h>

void skips_filter(pte_t *p, bool hurry)
{
    pteval_t flags = __PAGE_KERNEL; /* expect: unfiltered-global */
    if (hurry)
        goto store;
    flags &= __default_kernel_pte_mask;
store:
    set_pte(p, pfn_pte(1, __pgprot(flags))); /* violated: unfiltered-global */
}

void skips_store(pte_t *p)
{
    if (cpu_feature_enabled(X86_FEATURE_PTI))
        goto out;
    set_pte(p, pfn_pte(1, __pgprot(__PAGE_KERNEL))); /* proved */
out:
    return;
}
