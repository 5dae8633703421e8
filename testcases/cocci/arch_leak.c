pgprot_t filter(pgprot_t prot)
{
    pgprot_val(prot) &= __default_kernel_pte_mask; /* wrong */
    return __pgprot(pgprot_val(prot) | _PAGE_NX);  /* wrong */
}

#if defined(CONFIG_X86_64) && defined(CONFIG_SMP)
#define SHARED_BITS (_PAGE_GLOBAL | 0)
#else
#define SHARED_BITS (_PAGE_PRESENT | 0) /* wrong */
#endif

pgprot_t portable(pgprot_t prot)
{
#ifndef _PAGE_NX
    prot = pgprot_nx(PAGE_KERNEL);
#else
    pgprot_val(prot) |= _PAGE_NX;
#endif
    return prot;
}
