/* The protection that a driver's mmap_prepare() leaves in the descriptor becomes the area's. */
#include <linux/mm.h>

struct vm_area_desc {
    unsigned long start;
    pgprot_t page_prot;
};

void prepare(struct vm_area_desc *desc, struct vm_area_desc *other)
{
    desc->page_prot = __pgprot(pgprot_val(desc->page_prot) | _PAGE_PCD); /* proved */
    other->page_prot = PAGE_KERNEL; /* expect: private-global */
}

void hand_on(struct vm_area_desc *desc);

void on_the_stack(void)
{
    struct vm_area_desc desc = {.page_prot = PAGE_KERNEL}; /* expect: private-global */
    hand_on(&desc);
}
