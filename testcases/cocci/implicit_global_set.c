int set_memory_rw(unsigned long addr, int pages)
{
    return change_page_attr_set(&addr, pages, __pgprot(_PAGE_RW | _PAGE_GLOBAL), 0); /* wrong */
}

void change_page_attr_one(pgprot_t *prot)
{
    if (pgprot_val(*prot) & _PAGE_PRESENT)
        pgprot_val(*prot) |= _PAGE_GLOBAL; /* wrong */
}

int set_memory_global(unsigned long addr, int pages)
{
    return change_page_attr_set(&addr, pages, __pgprot(_PAGE_GLOBAL), 0);
}

void split_large(pgprot_t *prot, pmd_t old)
{
    pgprot_val(*prot) |= pmd_flags(old) & _PAGE_GLOBAL;
}

void clone_for_user(pmd_t *pmd)
{
    *pmd = pmd_set_flags(*pmd, _PAGE_GLOBAL);
}
