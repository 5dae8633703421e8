/* The protections of processes are not for the kernel's addresses. */
/* all flags */
#include <linux/mm.h>

void mapped_for_all(pte_t *p)
{
    set_pte_at(&init_mm, 0, p, pfn_pte(5, PAGE_READONLY)); /* expect: kernel-user */
}

void opened_up(pte_t *p)
{
    if (pte_present(*p))
        set_pte_at(&init_mm, 0, p, __pte(pte_val(*p) | _PAGE_USER)); /* expect: kernel-user */
}

void right(pte_t *p)
{
    set_pte_at(&init_mm, 0, p, pfn_pte(5, PAGE_KERNEL)); /* proved */
}

void in_a_process(struct vm_area_struct *area, pte_t *p)
{
    set_pte_at(area->vm_mm, 0, p, pfn_pte(5, PAGE_READONLY)); /* proved */
}
