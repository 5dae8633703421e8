/* Only the kernel's own address space has global entries. */
#include <linux/mm.h>

void wrong(struct mm_struct *mm, pte_t *p)
{
    set_pte_at(mm, 0, p, pfn_pte(1, PAGE_KERNEL)); /* expect: private-global */
}

void right(struct mm_struct *mm, pte_t *p)
{
    pgprot_t prot = __pgprot(pgprot_val(PAGE_KERNEL) & ~_PAGE_GLOBAL);
    set_pte_at(mm, 0, p, pfn_pte(1, prot)); /* proved */
}

void kernel_space(pte_t *p)
{
    set_pte_at(&init_mm, 0, p, pfn_pte(1, PAGE_KERNEL)); /* proved */
}

void from_area(struct vm_area_struct *vma, pte_t *p)
{
    set_pte_at(vma->vm_mm, 0, p, pfn_pte(1, vma->vm_page_prot)); /* proved */
}

void wrong_area(struct vm_area_struct *vma)
{
    vma->vm_page_prot = PAGE_KERNEL; /* expect: private-global */
}

void right_area(struct vm_area_struct *vma)
{
    vma->vm_page_prot = PAGE_SHARED; /* proved */
}
