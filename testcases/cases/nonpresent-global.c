/* GLOBAL must go when PRESENT does. */
#include <linux/mm.h>

void wrong(pte_t *p)
{
    set_pte(p, __pte(pte_val(*p) & ~_PAGE_PRESENT)); /* expect: nonpresent-global */
}

void right(pte_t *p)
{
    set_pte(p, __pte(pte_val(*p) & ~(_PAGE_PRESENT | _PAGE_GLOBAL))); /* proved */
}

void cleared(pte_t *p)
{
    set_pte(p, __pte(0)); /* proved */
}

void wrong_large(pmd_t *p)
{
    set_pmd(p, __pmd(pmd_val(*p) & ~(_PAGE_PRESENT | _PAGE_PSE))); /* expect: nonpresent-global */
}

void user_entry_was_never_global(struct mm_struct *mm, pte_t *p)
{
    set_pte_at(mm, 0, p, __pte(pte_val(*p) & ~_PAGE_PRESENT)); /* proved */
}
