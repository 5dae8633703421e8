void anded(pud_t upper, pmd_t entry, bool *rw)
{
    *rw &= pud_flags(upper) & _PAGE_RW; /* wrong */
    *rw &= pmd_flags(entry) & _PAGE_RW;
}

void right(pmd_t entry, bool *rw, bool *nx, bool present, pmdval_t flags)
{
    *rw &= !!(pmd_flags(entry) & _PAGE_RW);
    *nx |= pmd_flags(entry) & _PAGE_NX;
    present &= pmd_flags(entry) & _PAGE_PRESENT;
    flags &= pmd_flags(entry) & _PAGE_RW;
}
