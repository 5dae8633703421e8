# The tree's names that common.yaml and the shared rules rely on. docs/rules.md describes the keys.
model: x86, arm64, riscv

names:
  - words: [pte_t, pmd_t, pgprot_t, init_mm, mm_struct, vm_area_struct, vm_page_prot, PAGE_NONE, pte_val, __pte,
            set_pte_at, IS_ENABLED]
  # A tree without pgd_offset_k() has too little of memory management to need more.
  - with: pgd_offset_k
    words:
      - pud_t
      - pgd_t
      - phys_addr_t
      - pte_present
      - pte_write
      - pte_dirty
      - pte_young
      - vm_get_page_prot
      - pte_modify
      - pmd_modify
      - pgprot_val
      - __pgprot
      - swp_entry
      - swp_entry_to_pte|softleaf_to_pte
      - pte_to_swp_entry|softleaf_from_pte
      - pte_swp_mksoft_dirty
  # Without its test, a mark would seem to be lost wherever it is set.
  - {with: pte_swp_mksoft_dirty, words: pte_swp_soft_dirty}
  - {with: pmd_swp_mksoft_dirty, words: pmd_swp_soft_dirty}
  - with: PageAnonExclusive
    words: [pte_swp_exclusive, pte_swp_mkexclusive, pte_swp_clear_exclusive]
  - with: MM_CP_UFFD_WP
    words:
      [pte_swp_uffd_wp|pte_swp_uffd, pte_swp_mkuffd_wp|pte_swp_mkuffd, pte_swp_clear_uffd_wp|pte_swp_clear_uffd,
       pte_uffd_wp|pte_uffd, pte_mkuffd_wp|pte_mkuffd, pte_clear_uffd_wp|pte_clear_uffd]
  # Not every kernel has these, or has them at every level.
  - optional: true
    words:
      [pmd_swp_uffd_wp|pmd_swp_uffd, pmd_swp_mkuffd_wp|pmd_swp_mkuffd, pmd_swp_clear_uffd_wp|pmd_swp_clear_uffd,
       pmd_uffd_wp|pmd_uffd, pmd_mkuffd_wp|pmd_mkuffd, pmd_clear_uffd_wp|pmd_clear_uffd,
       huge_pte_uffd_wp|huge_pte_uffd, huge_pte_mkuffd_wp|huge_pte_mkuffd, huge_pte_clear_uffd_wp|huge_pte_clear_uffd,
       pmd_to_swp_entry|softleaf_from_pmd, swp_entry_to_pmd|softleaf_to_pmd, is_migration_entry|softleaf_is_migration,
       is_device_private_entry|softleaf_is_device_private,
       is_writable_migration_entry|softleaf_is_migration_write|is_write_migration_entry]
  - with: mmap_prepare
    in: include/linux/mm_types\.h
    words: [vm_area_desc, page_prot]

  # A driver's function of such a name is its own.
  - in: '(arch|include)/.*'
    optional: true
    words:
      [set_bit, __set_bit, clear_bit, __clear_bit, change_bit, __change_bit, test_and_set_bit,
       __test_and_set_bit, test_and_clear_bit, __test_and_clear_bit]
