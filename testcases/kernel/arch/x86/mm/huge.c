#include <linux/mm.h>

#ifdef CONFIG_HAVE_ARCH_HUGE_VMAP
#define LARGE_FRAME(address) ((address) & PTE_PFN_MASK & ~0x1fffffUL)

void pmd_set_huge(pmd_t *pmdp, phys_addr_t address, pgprot_t small)
{
    pmdval_t pmd_bits = supported_flags(pgprot_4k_2_large(small)) | _PAGE_PSE;
    set_pmd(pmdp, __pmd(LARGE_FRAME(address) | pmd_bits));
}

void pud_set_huge(pud_t *pudp, phys_addr_t address, pgprot_t small)
{
    pudval_t pud_bits = supported_flags(pgprot_4k_2_large(small)) | _PAGE_PSE;
    WRITE_ONCE(*pudp, native_make_pud(LARGE_FRAME(address) | pud_bits));
}

void map_device_window(pud_t *pudp, pmd_t *pmdp, phys_addr_t address, bool gigantic)
{
    if (gigantic)
        pud_set_huge(pudp, address, PAGE_KERNEL);
    else
        pmd_set_huge(pmdp, address, PAGE_KERNEL);
}
#endif
