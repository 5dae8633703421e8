#define DEVICE_PROT __pgprot(__PAGE_KERNEL_NOCACHE) /* wrong */

void *in_the_call(struct page **pages)
{
    return vmap(pages, 1, VM_MAP, __pgprot(__PAGE_KERNEL)); /* wrong */
}

void through_a_variable(pte_t *ptep, phys_addr_t frame)
{
    pteval_t value = frame | __PAGE_KERNEL_RO; /* wrong */
    set_pte(ptep, __pte(value));
}

pgprot_t wrong_mask(void)
{
    return __pgprot(__PAGE_KERNEL & __supported_pte_mask); /* wrong */
}

pgprot_t filtered(void)
{
    return __pgprot(__PAGE_KERNEL & __default_kernel_pte_mask);
}

pgprot_t filtered_later(void)
{
    pgprot_t prot = __pgprot(__PAGE_KERNEL);
    pgprot_val(prot) &= __default_kernel_pte_mask;
    return prot;
}

pgprot_t through_a_helper(void)
{
    return __pgprot(sanitize(__PAGE_KERNEL));
}

pgprot_t without_global(void)
{
    return __pgprot(__PAGE_KERNEL_RO & ~_PAGE_GLOBAL);
}

void init_espfix_ap(pte_t *ptep)
{
    set_pte(ptep, __pte(__PAGE_KERNEL_RO & __supported_pte_mask));
}
