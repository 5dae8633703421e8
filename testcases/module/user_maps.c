/* A comment names the rules that its line breaks. */
#include <linux/mm.h>

int right_remaps(struct vm_area_struct *vma, unsigned long frame);
int right_remaps(struct vm_area_struct *vma, unsigned long frame)
{
    remap_pfn_range(vma, 0, frame, PAGE_SIZE, vma->vm_page_prot);
    io_remap_pfn_range(vma, 0, frame, PAGE_SIZE, pgprot_noncached(vma->vm_page_prot));
    remap_pfn_range(vma, 0, frame, PAGE_SIZE, vm_get_page_prot(vma->vm_flags));
    vma->vm_page_prot = pgprot_writecombine(vm_get_page_prot(vma->vm_flags));
    return vmf_insert_pfn_prot(vma, 0, frame, PAGE_SHARED); /* write-unguarded */
}

int wrong_remaps(struct vm_area_struct *vma, unsigned long frame);
int wrong_remaps(struct vm_area_struct *vma, unsigned long frame)
{
    remap_pfn_range(vma, 0, frame, PAGE_SIZE, PAGE_KERNEL);       /* private-global */
    io_remap_pfn_range(vma, 0, frame, PAGE_SIZE, PAGE_KERNEL_RO); /* private-global */
    return vmf_insert_pfn_prot(vma, 0, frame, PAGE_KERNEL_IO);    /* private-global */
}

void wrong_protection(struct vm_area_struct *vma);
void wrong_protection(struct vm_area_struct *vma)
{
    vma->vm_page_prot = PAGE_KERNEL; /* private-global */
}
