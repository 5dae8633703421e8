/* A comment names the rules that its line breaks. */
#include <linux/io.h>
#include <linux/vmalloc.h>
#include <window.h>

#define FLAGS(more, less) __pgprot((pgprot_val(PAGE_KERNEL) | (more)) & ~(less))

void *right_maps(struct page **pages, unsigned long *frames);
void *right_maps(struct page **pages, unsigned long *frames)
{
    vmap(pages, 1, VM_MAP, PAGE_KERNEL);
    vmap(pages, 1, VM_MAP, PAGE_KERNEL_RO);
    vmap(pages, 1, VM_MAP, PAGE_KERNEL_EXEC);
    vmap(pages, 1, VM_MAP, pgprot_writecombine(PAGE_KERNEL));
    vmap(pages, 1, VM_MAP, pgprot_noncached(PAGE_KERNEL));
    vmap(pages, 1, VM_MAP, pgprot_decrypted(PAGE_KERNEL));
    ioremap_page_range(0, PAGE_SIZE, 0, PAGE_KERNEL_EXEC);
    return vmap_pfn(frames, 1, PAGE_KERNEL_EXEC);
}

void *wrong_maps(struct page **pages, unsigned long *frames);
void *wrong_maps(struct page **pages, unsigned long *frames)
{
    vmap(pages, 1, VM_MAP, __pgprot(__PAGE_KERNEL));                      /* unfiltered-global */
    vmap(pages, 1, VM_MAP, pgprot_writecombine(__pgprot(__PAGE_KERNEL))); /* unfiltered-global */
    vmap(pages, 1, VM_MAP, FLAGS(0, _PAGE_RW));                           /* readonly-dirty */
    vmap(pages, 1, VM_MAP, FLAGS(0, _PAGE_PRESENT));                      /* nonpresent-global */
    ioremap_page_range(0, PAGE_SIZE, 0, FLAGS(_PAGE_GLOBAL, 0));          /* unfiltered-global */
    return vmap_pfn(frames, 1, __pgprot(__PAGE_KERNEL));                  /* unfiltered-global */
}

void *vmalloc_code(void);
void *vmalloc_code(void)
{
    pgprot_t prot = PAGE_KERNEL_EXEC; /* write-exec */
    return __vmalloc_node_range(PAGE_SIZE, 1, 0, -1, GFP_KERNEL, prot, 0, 0, NULL);
}

void *through_another_file(struct page **pages);
void *through_another_file(struct page **pages)
{
    struct window window = {pages, __pgprot(__PAGE_KERNEL_RO)}; /* unfiltered-global */
    return window_map(&window);
}

static int unmap_one(pte_t *place, unsigned long address, void *data)
{
    pte_t old = ptep_get(place);
    pgprot_t prot = __pgprot(pte_flags(old) & ~*(pteval_t *)data); /* nonpresent-global */
    set_pte(place, pfn_pte(pte_pfn(old), prot));
    return 0;
}

int through_a_callback(unsigned long address);
int through_a_callback(unsigned long address)
{
    pteval_t gone = _PAGE_PRESENT;
    return apply_to_page_range(&init_mm, address, PAGE_SIZE, unmap_one, &gone);
}
