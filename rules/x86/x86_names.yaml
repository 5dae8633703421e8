# The tree's names that the x86 model and rules rely on. docs/rules.md describes the keys.
model: x86

names:
  - words: pteval_t
  # Flags and machines.
  - in: 'arch/x86/.*'
    words:
      [_PAGE_PRESENT, _PAGE_RW, _PAGE_USER, _PAGE_ACCESSED, _PAGE_DIRTY, _PAGE_PSE, _PAGE_GLOBAL, _PAGE_NX,
       _PAGE_PROTNONE, PTE_PFN_MASK, PAGE_KERNEL, __supported_pte_mask, boot_cpu_data, boot_cpu_has,
       cpu_feature_enabled, X86_FEATURE_PGE, X86_FEATURE_PTI, X86_FEATURE_PCID, X86_FEATURE_NX, X86_FEATURE_XENPV]
  - in: 'arch/x86/include/.*'
    with: pgd_offset_k
    words:
      [_PAGE_PWT, _PAGE_PCD, _PAGE_PAT, _PAGE_PAT_LARGE, _PAGE_SPECIAL, _PAGE_SOFT_DIRTY, _PAGE_PKEY_MASK,
       _PAGE_BIT_PROTNONE, pte_pfn, pfn_pte, pfn_pmd, pte_dirty, pmd_dirty, pte_wrprotect, pmd_wrprotect,
       pte_mkdirty, pmd_mkdirty, pgprot_modify, pgprot_4k_2_large, pgprot_large_2_4k, native_make_pmd,
       __xchg_op, __raw_cmpxchg, __raw_try_cmpxchg]
    functions:
      [__static_cpu_has|_static_cpu_has, variable_test_bit, constant_test_bit, native_set_pte, native_set_pmd, pmd_flags,
       pud_flags, pmd_mkinvalid|pmd_mknotpresent]
  - with: [set_memory_nonglobal, pti_set_kernel_image_nonglobal]
    words: __default_kernel_pte_mask
  - with: [_PAGE_BIT_UFFD_WP, _PAGE_BIT_UFFD]
    words: _PAGE_UFFD_WP|_PAGE_UFFD
  - with: flip_protnone_guard
    in: 'arch/x86/include/.*'
    words: [protnone_mask, __pte_needs_invert]
  - with: _PAGE_BIT_SAVED_DIRTY
    in: 'arch/x86/include/.*'
    words: _PAGE_SAVED_DIRTY
    functions: [pte_mkwrite_shstk, pmd_mkwrite_shstk]
  - {with: pte_mksaveddirty, words: _PAGE_SAVED_DIRTY, may_be_off: true}
  - {with: __pte_needs_invert, words: protnone_mask, may_be_off: true}
  - with: pudp_invalidate
    in: 'arch/x86/include/.*'
    functions: pud_mkinvalid|pud_mknotpresent
  - with: pv_mmu_ops
    in: 'arch/x86/include/.*'
    words: [PVOP_VCALL2, PVOP_VCALL4, PVOP_ALT_CALLEE1|PVOP_CALLEE1]
  - with: sme_get_me_mask
    words: sme_me_mask
  - with: cc_mkenc
    words: cc_mask
  - with: efi_pgd
    words: efi_mm

  # The boot.
  - words: __init
    functions: rest_init
  - in: 'arch/x86/kernel/head64\.c'
    functions: [x86_64_start_kernel, __early_make_pgtable]
  - in: 'arch/x86/(kernel/head64|boot/startup/\w+)\.c'
    functions: __startup_64
  - in: 'arch/x86/kernel/head32\.c'
    functions: [i386_start_kernel, mk_early_pgtbl_32]
  - in: 'arch/x86/xen/\w+_pv\.c'
    functions: xen_start_kernel

  # Page-table isolation.
  - in: 'arch/x86/mm/pti\.c'
    functions: [pti_check_boottime_disable, pti_init, pti_clone_pgtable|pti_clone_pmds]
  - with: pti_init
    words: [_text, _etext, _end]
  - in: 'arch/x86/mm/.*'
    functions: [cea_set_pte, set_memory_np]
  - in: 'arch/x86/mm/.*'
    with: __default_kernel_pte_mask
    functions: set_memory_nonglobal
  - in: 'arch/x86/mm/.*'
    with: [pti_clone_pgtable, pti_finalize]
    functions: [set_memory_global, free_kernel_image_pages]
  - in: 'arch/x86/mm/.*'
    with: pti_finalize
    functions: set_memory_np_noalias
  - in: 'arch/x86/.*espfix.*\.c'
    functions: init_espfix_ap

  # Kernel mappings.
  - in: 'arch/x86/mm/.*'
    with: pgd_offset_k
    functions:
      [__change_page_attr_set_clr, cpa_process_alias, __set_pmd_pte, static_protections, set_memory_x,
       set_memory_nx, set_memory_rw, set_memory_ro, __set_pages_p, kernel_map_pages_in_pgd, populate_pgd, __early_set_fixmap,
       kernel_physical_mapping_init, free_init_pages]
  - in: 'arch/x86/mm/(init_64|ident_map)\.c'
    functions: kernel_ident_mapping_init
  - in: 'arch/x86/power/hibernate(_64)?\.c'
    functions: relocate_restore_code
  - in: 'arch/x86/power/hibernate_64\.c'
    functions: set_up_temporary_text_mapping
  - in: 'arch/x86/power/hibernate_32\.c'
    functions: resume_physical_mapping_init
  - in: 'arch/x86/kernel/machine_kexec_64\.c'
    functions: init_transition_pgtable
  - in: 'arch/x86/kernel/machine_kexec_32\.c'
    functions: machine_kexec_page_table_set_one
  - in: 'arch/x86/kernel/tboot\.c'
    functions: map_tboot_pages
  - in: 'arch/x86/(mm/mem_encrypt_identity|boot/startup/sme)\.c'
    functions: [sme_populate_pgd, sme_populate_pgd_large]

  # Only some kernels have these. A function of such a name elsewhere is not the one that is meant.
  - in: ['arch/x86/power/hibernate_32\.c', 'arch/x86/kernel/acpi/madt_wakeup\.c']
    optional: true
    functions: [set_up_temporary_text_mapping, init_transition_pgtable]
  - in: 'arch/x86/.*'
    optional: true
    functions:
      [rip_rel_ptr, fixup_pointer, fixup_long, fixup_int, set_memory_rox, set_64bit, set_pte, set_pte_atomic, set_pmd, set_pud,
       set_pte_at, ptep_modify_prot_start]
