set_pte(ptep, __pte(pte_val(*ptep) & ~(_PAGE_PRESENT | _PAGE_GLOBAL)));
pmdval_t value = pmd_val(*pmdp) & ~(_PAGE_RW | _PAGE_PRESENT | _PAGE_GLOBAL);
set_pte(ptep, pte_clear_flags(*ptep, _PAGE_PRESENT | _PAGE_GLOBAL));
value = pte_val(*ptep) ^ _PAGE_PRESENT;
if (value & _PAGE_PRESENT)
value |= _PAGE_GLOBAL & __default_kernel_pte_mask;
else
value &= ~_PAGE_GLOBAL;
pmd[i] &= ~(_PAGE_PRESENT | _PAGE_GLOBAL);
pgprot_val(*prot) &= ~(_PAGE_PRESENT | _PAGE_GLOBAL);
