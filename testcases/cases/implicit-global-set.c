/* A change of other attributes does not add GLOBAL. */
#include <linux/mm.h>

void wrong(pte_t *p)
{
    pteval_t v = pte_val(*p) | _PAGE_PCD;
    if (v & _PAGE_PRESENT && boot_cpu_has(X86_FEATURE_PGE))
        v |= _PAGE_GLOBAL; /* expect: implicit-global-set */
    set_pte(p, __pte(v));  /* violated: implicit-global-set */
}

void right(pte_t *p)
{
    set_pte(p, __pte(pte_val(*p) | _PAGE_PCD)); /* proved */
}
