/* Each function stores what one of the kernel's makes of flags. A test asks which bits those are.
 */
#include <linux/io.h>
#include <linux/mm.h>
#include <linux/vmalloc.h>

#define SAMPLE(name, statement)                                                                    \
    void sample_##name(struct vm_area_struct *vma, pte_t *place);                                  \
    void sample_##name(struct vm_area_struct *vma, pte_t *place)                                   \
    {                                                                                              \
        statement;                                                                                 \
    }
#define KERNEL(prot) set_pte_at(&init_mm, 0, place, pfn_pte(1, prot))
#define USER(entry) set_pte_at(vma->vm_mm, 0, place, entry)
#define PROTECTED(flags) USER(pfn_pte(1, vm_get_page_prot(flags)))

SAMPLE(masks, KERNEL(PAGE_KERNEL))
SAMPLE(vmap, vmap(NULL, 1, VM_MAP, PAGE_KERNEL_ROX))
SAMPLE(vmap_pfn, vmap_pfn(NULL, 1, PAGE_KERNEL_ROX))
SAMPLE(vmalloc, __vmalloc_node_range(1, 1, 0, -1, GFP_KERNEL, PAGE_KERNEL_ROX, 0, 0, NULL))
SAMPLE(ioremap, ioremap_page_range(0, PAGE_SIZE, 0, PAGE_KERNEL_ROX))
SAMPLE(remap, remap_pfn_range(vma, 0, 1, PAGE_SIZE, PAGE_READONLY))
SAMPLE(insert, vmf_insert_pfn_prot(vma, 0, 1, PAGE_READONLY_EXEC))
SAMPLE(combine, KERNEL(pgprot_writecombine(PAGE_KERNEL)))
SAMPLE(through, KERNEL(pgprot_writethrough(PAGE_KERNEL_RO)))
SAMPLE(uncached, KERNEL(pgprot_noncached(PAGE_KERNEL)))
SAMPLE(decrypted, KERNEL(pgprot_decrypted(PAGE_KERNEL)))
SAMPLE(no_access, PROTECTED(VM_SHARED))
SAMPLE(copied, PROTECTED(VM_READ | VM_WRITE))
SAMPLE(shared, if (vma->vm_flags & VM_WRITE) PROTECTED(VM_WRITE | VM_SHARED))
SAMPLE(code, PROTECTED(VM_EXEC))
SAMPLE(writable, USER(pte_mkwrite(pfn_pte(1, PAGE_READONLY), vma)))
