entry = pte_swp_mkuffd_wp(entry);
set_pmd(pmdp, pmd_swp_mksoft_dirty(entry));
