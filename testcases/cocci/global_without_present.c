void by_helper(pte_t *ptep)
{
    set_pte(ptep, pte_set_flags(*ptep, _PAGE_GLOBAL)); /* wrong */
    set_pte(ptep, pte_mkglobal(*ptep));                /* wrong */
}

void by_hand(pte_t *ptep)
{
    pteval_t value = pte_val(*ptep);
    value |= _PAGE_GLOBAL; /* wrong */
    set_pte(ptep, __pte(value));
}

void tested(pte_t *ptep)
{
    if (pte_flags(*ptep) & _PAGE_PRESENT)
        set_pte(ptep, pte_set_flags(*ptep, _PAGE_GLOBAL));
}

void made_present(pte_t *ptep)
{
    set_pte(ptep, __pte(pte_val(*ptep) | _PAGE_GLOBAL | _PAGE_PRESENT));
}

pteval_t __supported_pte_mask;

void defines_the_mask(void)
{
    __supported_pte_mask |= _PAGE_GLOBAL;
}

pte_t pte_mkglobal(pte_t pte)
{
    return pte_set_flags(pte, _PAGE_GLOBAL);
}
