*rw &= !!(pmd_flags(entry) & _PAGE_RW);
