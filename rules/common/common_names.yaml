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
      - pte_modify
      - pmd_modify
      - pgprot_val
      - __pgprot
      - swp_entry
      - swp_entry_to_pte|softleaf_to_pte
      - pte_to_swp_entry|softleaf_from_pte
      - pte_swp_soft_dirty
      - pte_swp_mksoft_dirty
  - with: PageAnonExclusive
    words: [pte_swp_exclusive, pte_swp_mkexclusive, pte_swp_clear_exclusive]
  - with: MM_CP_UFFD_WP
    words: [pte_swp_uffd_wp|pte_swp_uffd, pte_swp_mkuffd_wp|pte_swp_mkuffd]
  - with: mmap_prepare
    in: include/linux/mm_types\.h
    words: [vm_area_desc, page_prot]

  # A driver's function of such a name is its own.
  - in: '(arch|include)/.*'
    optional: true
    words:
      [set_bit, __set_bit, clear_bit, __clear_bit, change_bit, __change_bit, test_and_set_bit,
       __test_and_set_bit, test_and_clear_bit, __test_and_clear_bit]
