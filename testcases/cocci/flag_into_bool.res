*rw &= !!(pud_flags(upper) & _PAGE_RW);
*rw &= !!(pmd_flags(entry) & _PAGE_RW);
