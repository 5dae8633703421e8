/* A guard may be arithmetic. */
#include <linux/mm.h>

/* PRESENT if the entry is dirty. */
#define IF_DIRTY(entry) (pte_val(entry) >> 6 & _PAGE_PRESENT)

void right_shift(pte_t *p)
{
    pteval_t v = pte_val(*p) & ~IF_DIRTY(*p);
    v &= ~((~v & _PAGE_PRESENT) << _PAGE_BIT_GLOBAL);
    set_pte(p, __pte(v)); /* proved */
}

void wrong_shift(pte_t *p)
{
    pteval_t v = pte_val(*p) & ~IF_DIRTY(*p); /* expect: nonpresent-global */
    v &= ~((~v & _PAGE_PRESENT) << (_PAGE_BIT_GLOBAL - 1));
    set_pte(p, __pte(v)); /* violated: nonpresent-global */
}

void right_negation(pte_t *p)
{
    pteval_t v = pte_val(*p) & ~IF_DIRTY(*p);
    set_pte(p, __pte(v & (-(v & _PAGE_PRESENT) | ~_PAGE_GLOBAL))); /* proved */
}

void right_product(pte_t *p)
{
    pteval_t v = pte_val(*p) & ~IF_DIRTY(*p);
    set_pte(p, __pte(v & ~(!(v & _PAGE_PRESENT) * _PAGE_GLOBAL))); /* proved */
}
