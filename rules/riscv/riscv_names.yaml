# The tree's names that the RISC-V model and rules rely on. docs/rules.md describes the keys.
model: riscv

names:
  - in: 'arch/riscv/include/.*'
    words:
      [_PAGE_PRESENT, _PAGE_READ, _PAGE_WRITE, _PAGE_EXEC, _PAGE_USER, _PAGE_GLOBAL, _PAGE_ACCESSED, _PAGE_DIRTY,
       _PAGE_SPECIAL, _PAGE_SOFT, _PAGE_PROT_NONE, _PAGE_PFN_MASK]
  - in: 'arch/riscv/include/.*'
    with: pgd_offset_k
    words: [ALT_SVPBMT, arch_xchg, arch_cmpxchg, pgtable_l4_enabled, pgtable_l5_enabled]
  - with: pgd_offset_k
    words: [atomic_long_xchg, atomic_long_and, atomic_long_or]
  - in: 'arch/riscv/mm/.*'
    with: pgd_offset_k
    functions:
      [setup_vm, set_satp_mode, create_kernel_page_table, pgprot_from_va, __set_fixmap, set_memory_x, set_memory_rw]
