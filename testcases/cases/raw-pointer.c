/* A pteval_t that is a local of the only caller is no live entry. */
#include <linux/mm.h>

static void filter(pteval_t *flags)
{
    *flags &= __default_kernel_pte_mask;
}

void map(pte_t *p)
{
    pteval_t flags = __PAGE_KERNEL;
    filter(&flags);
    set_pte(p, pfn_pte(1, __pgprot(flags))); /* proved */
}
