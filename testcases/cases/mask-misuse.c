/* A mask is ANDed, and only with a present entry. */
#include <linux/mm.h>

void ored(pte_t *p)
{
    pteval_t flags = _KERNPG_TABLE | __default_kernel_pte_mask;
    set_pte(p, __pte(flags & ~_PAGE_USER)); /* expect: mask-misuse */
}

void anded(pte_t *p)
{
    set_pte(p, __pte(__PAGE_KERNEL & __default_kernel_pte_mask)); /* proved */
}

void erases_protnone(pte_t *p)
{
    set_pte(p, __pte(pgprot_val(PAGE_NONE) & __supported_pte_mask)); /* expect: mask-misuse */
}
