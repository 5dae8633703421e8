int set_memory_x(unsigned long addr, int pages)
{
    return change_page_attr_clear(&addr, pages, __pgprot(_PAGE_NX | _PAGE_GLOBAL), 0); /* wrong */
}

void split_large(pgprot_t *prot)
{
    pgprot_val(*prot) &= ~(_PAGE_PSE | _PAGE_GLOBAL); /* wrong */
}

int set_memory_nonglobal(unsigned long addr, int pages)
{
    return change_page_attr_clear(&addr, pages, __pgprot(_PAGE_GLOBAL), 0);
}

int set_memory_np(unsigned long addr, int pages)
{
    return change_page_attr_clear(&addr, pages, __pgprot(_PAGE_PRESENT | _PAGE_GLOBAL), 0);
}

void change_page_attr_one(pgprot_t *prot)
{
    if (!(pgprot_val(*prot) & _PAGE_PRESENT))
        pgprot_val(*prot) &= ~_PAGE_GLOBAL;
}

pgprot_t for_a_new_entry(void)
{
    return __pgprot(pgprot_val(PAGE_KERNEL) & ~_PAGE_GLOBAL);
}
