/* A change of other attributes keeps GLOBAL. */
#include <linux/mm.h>

void wrong(pte_t *p)
{
    set_pte(p, __pte(pte_val(*p) & ~(_PAGE_RW | _PAGE_GLOBAL))); /* expect: implicit-global-clear */
}

void right(pte_t *p)
{
    set_pte(p, __pte(pte_val(*p) & ~_PAGE_RW)); /* proved */
}

void wrong_split(pmd_t *large, pte_t *p)
{
    pteval_t flags =
        pmd_val(*large) & ~(_PAGE_PSE | _PAGE_GLOBAL); /* expect: implicit-global-clear */
    set_pte(p, __pte(flags));                          /* violated: implicit-global-clear */
}

void right_split(pmd_t *large, pte_t *p)
{
    set_pte(p, __pte(pmd_val(*large) & ~_PAGE_PSE)); /* proved */
}
