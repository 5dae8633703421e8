# The tree's names that the arm64 model and rules rely on. docs/rules.md describes the keys.
model: arm64

names:
  - in: 'arch/arm64/include/.*'
    words:
      [PTE_VALID, PTE_TABLE_BIT|PTE_TYPE_PAGE, PTE_USER, PTE_RDONLY, PTE_AF, PTE_NG, PTE_WRITE, PTE_PXN, PTE_UXN,
       PTE_GP, PTE_CONT, PTE_DIRTY, PTE_SPECIAL, PTE_SHARED, PTE_ADDR_LOW, arm64_use_ng_mappings, pte_dirty]
  - words: rodata_enabled
  - in: 'arch/arm64/include/.*'
    with: pgd_offset_k
    words: [PTE_ATTRINDX_MASK, pte_wrprotect, __xchg_wrapper, __cmpxchg_wrapper, __phys_to_pte_val, __pte_to_phys]
  - with: [pte_present_invalid, pte_mkinvalid]
    words: PTE_PRESENT_INVALID
  - with: [PTE_SWP_UFFD_WP, PTE_SWP_UFFD]
    words: PTE_UFFD_WP|PTE_UFFD
  - with: PTE_PI_IDX_0
    in: 'arch/arm64/include/.*'
    words: [PIE_E0, PIE_E1, pte_pi_index]
  - with: _PAGE_GCS
    in: 'arch/arm64/include/.*'
    functions: system_supports_gcs
  - with: ARM64_SW_FEATURE_OVERRIDE_RODATA_OFF
    in: 'arch/arm64/.*'
    functions: arm64_test_sw_feature_override

  - in: 'arch/arm64/mm/.*'
    with: pgd_offset_k
    functions: [map_entry_trampoline, __set_fixmap, set_memory_x, set_memory_rw, set_direct_map_default_noflush]
  - in: 'arch/arm64/kernel/pi/map_range\.c'
    functions: map_range
  - in: 'include/linux/.*'
    with: pgd_offset_k
    functions: swp_entry_to_pmd|softleaf_to_pmd

  # These only name an area. A function of such a name elsewhere is not the one that is meant.
  - in: 'arch/arm64/.*'
    optional: true
    functions: [create_idmap, map_fdt, map_kernel, change_page_range]
