/* A write through a pointer changes the local that it points to, and no other. */
#include <linux/mm.h>

static void filter(pgprotval_t *flags)
{
    *flags &= __default_kernel_pte_mask;
}

void one_of_two(pte_t *p)
{
    pgprotval_t first = __PAGE_KERNEL;
    pgprotval_t second = __PAGE_KERNEL_RO; /* expect: unfiltered-global */
    filter(&first);
    set_pte(p, pfn_pte(1, __pgprot(first)));  /* proved */
    set_pte(p, pfn_pte(1, __pgprot(second))); /* violated: unfiltered-global */
}

void either(pte_t *p, bool which)
{
    pgprotval_t first = __PAGE_KERNEL, second = __PAGE_KERNEL;
    pgprotval_t *chosen = which ? &first : &second;
    filter(chosen);
    set_pte(p, pfn_pte(1, __pgprot(*chosen))); /* proved */
}

void defined_elsewhere(pgprotval_t *flags);

void escapes(pte_t *p)
{
    pgprotval_t flags = _PAGE_BASE;
    defined_elsewhere(&flags);
    set_pte(p, pfn_pte(1, __pgprot(flags))); /* unknown */
}
