/* GLOBAL comes back with PRESENT. */
#include <linux/mm.h>

void wrong(pte_t *p)
{
    if (!(pte_val(*p) & _PAGE_PROTNONE))
        set_pte(p, __pte(pte_val(*p) | _PAGE_PRESENT)); /* expect: global-lost */
}

void right(pte_t *p)
{
    pteval_t v = pte_val(*p);
    if (v & (_PAGE_PRESENT | _PAGE_PROTNONE))
        return;
    v |= _PAGE_PRESENT | (_PAGE_GLOBAL & __default_kernel_pte_mask);
    set_pte(p, __pte(v)); /* proved */
}
