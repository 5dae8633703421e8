void *map_ring(struct page **pages)
{
    return vmap(pages, 4, VM_MAP, PAGE_SHARED); /* wrong */
}

void map_window(unsigned long start, phys_addr_t device)
{
    ioremap_page_range(start, start + 4096, device, pgprot_noncached(PAGE_READONLY)); /* wrong */
}

void *right(struct page **pages, pte_t *ptep)
{
    set_pte(ptep, mk_pte(pages[0], PAGE_READONLY));
    return vmap(pages, 4, VM_MAP, PAGE_KERNEL);
}
