/* Only a shadow stack is read-only and dirty. */
/* all flags */
#include <linux/mm.h>

void protected(pte_t *p)
{
    set_pte(p, __pte(pte_val(*p) & ~_PAGE_RW)); /* expect: readonly-dirty */
}

void dirtied(pte_t *p)
{
    if (pte_val(*p) & _PAGE_PRESENT)
        set_pte(p, __pte(pte_val(*p) | _PAGE_DIRTY)); /* expect: readonly-dirty */
}

void right(pte_t *p, pte_t *q)
{
    set_pte(p, __pte(pte_val(*p) & ~(_PAGE_RW | _PAGE_DIRTY)));   /* proved */
    set_pte(q, pte_mksaveddirty(__pte(pte_val(*q) & ~_PAGE_RW))); /* proved */
}

void shadow_stack(struct vm_area_struct *vma, pte_t *p)
{
    set_pte_at(vma->vm_mm, 0, p, pte_mkwrite_shstk(pfn_pte(1, PAGE_SHARED))); /* proved */
}

void shadow_stack_stays_one(pte_t *p)
{
    if (pte_val(*p) & _PAGE_PRESENT)
        set_pte(p, __pte(pte_val(*p) & ~_PAGE_ACCESSED)); /* proved */
}
