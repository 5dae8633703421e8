pgprot_t assigned(pgprot_t prot)
{
    pgprot_val(prot) |= __supported_pte_mask; /* wrong */
    return prot;
}

pgprot_t in_an_expression(pgprot_t prot)
{
    return __pgprot(pgprot_val(prot) | __default_kernel_pte_mask); /* wrong */
}

pgprot_t anded(pgprot_t prot)
{
    return __pgprot(_PAGE_RW | (pgprot_val(prot) & __default_kernel_pte_mask));
}

void defines_the_mask(void)
{
    __supported_pte_mask |= _PAGE_NX;
    __default_kernel_pte_mask = __supported_pte_mask | _PAGE_ENC;
}
