/* A new kernel leaf passes the default mask. */
#include <linux/mm.h>

void wrong(pte_t *p, unsigned long pfn)
{
    set_pte(p, pfn_pte(pfn, __pgprot(__PAGE_KERNEL))); /* expect: unfiltered-global */
}

void right(pte_t *p, unsigned long pfn)
{
    set_pte(p, pfn_pte(pfn, PAGE_KERNEL)); /* proved */
}

void only_without_pti(pte_t *p, unsigned long pfn)
{
    if (!cpu_feature_enabled(X86_FEATURE_PTI))
        set_pte(p, pfn_pte(pfn, __pgprot(__PAGE_KERNEL))); /* proved */
}

void large_leaf(pmd_t *p, unsigned long pfn)
{
    set_pmd(p, pfn_pmd(pfn, __pgprot(__PAGE_KERNEL | _PAGE_PSE))); /* expect: unfiltered-global */
}

void table_is_no_leaf(pmd_t *p, unsigned long pfn)
{
    set_pmd(p, pfn_pmd(pfn, __pgprot(__PAGE_KERNEL))); /* proved */
}
