void in_the_store(pte_t *ptep)
{
    set_pte(ptep, __pte(pte_val(*ptep) & ~_PAGE_PRESENT)); /* wrong */
    set_pte(ptep + 1, pte_clrglobal(ptep[1]));
}

void among_other_flags(pmd_t *pmdp)
{
    pmdval_t value = pmd_val(*pmdp) & ~(_PAGE_RW | _PAGE_PRESENT); /* wrong */
    set_pmd(pmdp, __pmd(value));
}

void by_helper(pte_t *ptep)
{
    set_pte(ptep, pte_clear_flags(*ptep, _PAGE_PRESENT)); /* wrong */
}

void flipped(pte_t *ptep)
{
    pteval_t value;
    value = pte_val(*ptep) ^ _PAGE_PRESENT; /* wrong */
    set_pte(ptep, __pte(value));
}

void in_a_table(pmdval_t *pmd, int i)
{
    pmd[i] &= ~(_PAGE_PRESENT | _PAGE_GLOBAL);
    i++;
    pmd[i] &= ~_PAGE_PRESENT; /* wrong */
    pmd[0] &= ~(_PAGE_PRESENT | _PAGE_GLOBAL);
}

void in_the_other_branch(pgprot_t *prot, bool tidy)
{
    if (tidy)
        pgprot_val(*prot) &= ~_PAGE_GLOBAL;
    else
        pgprot_val(*prot) &= ~_PAGE_PRESENT; /* wrong */
}

void both(pte_t *ptep)
{
    set_pte(ptep, __pte(pte_val(*ptep) & ~(_PAGE_PRESENT | _PAGE_GLOBAL)));
}

void under_the_other_name(pte_t *ptep)
{
    set_pte(ptep, __pte(pte_val(*ptep) & ~_PAGE_PRESENT & ~_PAGE_PROTNONE));
}

void global_first(pte_t *ptep)
{
    pteval_t value = pte_val(*ptep);
    value &= ~_PAGE_GLOBAL;
    set_pte(ptep, __pte(value & ~_PAGE_PRESENT));
}

void global_last(pte_t *ptep)
{
    pte_t entry = pte_clear_flags(*ptep, _PAGE_PRESENT);
    set_pte(ptep, pte_clrglobal(entry));
}

bool only_compared(pte_t a, pte_t b)
{
    return (pte_val(a) & ~_PAGE_PRESENT) == pte_val(b);
}
