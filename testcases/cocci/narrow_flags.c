void declared(pte_t entry)
{
    unsigned int flags = pte_flags(entry); /* wrong */
    u32 nx = pte_val(entry) & _PAGE_NX;    /* wrong */
}

void assigned(pgprot_t prot)
{
    int count, saved;
    saved = pgprot_val(prot) & ~_PAGE_RW; /* wrong */
}

void in_halves(pte_t entry)
{
    u32 low = (u32)pte_val(entry), high = pte_val(entry) >> 32;
}

void wide_enough(pte_t entry)
{
    pteval_t flags = pte_flags(entry);
    int writable = pte_flags(entry) & _PAGE_RW;
    bool nx = pte_val(entry) & _PAGE_NX;
    int also_nx = !!(pte_val(entry) & _PAGE_NX);
}
