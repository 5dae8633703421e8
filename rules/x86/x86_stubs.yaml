# What an x86 kernel's C files do with flags, for a module that has only the headers.
# docs/modules.md explains these, and test_kernel_modules.py compares them with the real code.
model: x86

stubs:
  - names: __supported_pte_mask
    code: >
      pteval_t LEAF(void) {
      return ~((boot_cpu_has(X86_FEATURE_PGE) ? 0 : _PAGE_GLOBAL) | (boot_cpu_has(X86_FEATURE_NX) ? 0 : _PAGE_NX)); }
    reason: The boot leaves it with all bits but those that the CPU lacks.
  - names: __default_kernel_pte_mask
    code: >
      pteval_t LEAF(void) {
      bool is_global = boot_cpu_has(X86_FEATURE_PGE) && !cpu_feature_enabled(X86_FEATURE_PTI);
      return ~((is_global ? 0 : _PAGE_GLOBAL) | (boot_cpu_has(X86_FEATURE_NX) ? 0 : _PAGE_NX)); }
    reason: Likewise, and without GLOBAL under PTI.

  - names: cachemode2protval
    code: "unsigned long LEAF(int mode) { return mode ? pteflow_any() & (_PAGE_PWT | _PAGE_PCD | _PAGE_PAT) : 0; }"
    reason: Which of the three bits stand for a cache type is settled during the boot. Write-back has none.
  - names: pgprot2cachemode
    code: "int LEAF(pgprot_t prot) { return pgprot_val(prot) & (_PAGE_PWT | _PAGE_PCD | _PAGE_PAT) ? pteflow_any() & 7 : 0; }"
    reason: The way back.
  - names: [pgprot_writecombine, pgprot_writethrough]
    code: pgprot_t LEAF(pgprot_t prot) { return __pgprot(pteflow_with_cache_type(pgprot_val(prot))); }
    reason: Changes only the cache type.
  - names: [cc_mkenc, cc_mkdec]
    code: "u64 LEAF(u64 value) { return pteflow_any() ? value | 1ULL << 47 : value & ~(1ULL << 47); }"
    reason: Sets or clears one high bit of the frame, depending on the vendor.
  - names: vm_get_page_prot
    code: >
      pgprot_t LEAF(unsigned long flags) {
      pteval_t keys = pteflow_any_frame() & _PAGE_PKEY_MASK, prot = _PAGE_PRESENT | _PAGE_USER | _PAGE_ACCESSED;
      if (!(flags & (VM_READ | VM_WRITE | VM_EXEC))) return __pgprot(pgprot_val(PAGE_NONE) | keys);
      if (flags & VM_WRITE && flags & VM_SHARED) prot |= _PAGE_RW;
      if (!(flags & VM_EXEC)) prot |= _PAGE_NX;
      return __pgprot((prot | keys) & __supported_pte_mask); }
    reason: The protection of a process's pages. A private one is not writable until it has been copied.
  - names: pte_mkwrite
    code: >
      pte_t LEAF(pte_t entry, struct vm_area_struct *vma) {
      return vma->vm_flags & VM_SHADOW_STACK ? pte_mkwrite_shstk(entry) : pte_clear_saveddirty(pte_mkwrite_novma(entry)); }
    reason: A shadow stack is writable in its own way.

  - names: ioremap_prot
    code: void *LEAF(void) { vmap_pte_range(__pgprot(pteflow_with_cache_type(pgprot_val(PAGE_KERNEL)))); return pteflow_any_entry(); }
    reason: Takes only the cache type from the flags that it is given.
  - names: __pti_set_user_pgtbl
    code: >
      pgd_t LEAF(pgd_t *place, pgd_t entry) {
      return pteflow_any() ? entry : native_make_pgd(native_pgd_val(entry) | (_PAGE_NX & __supported_pte_mask)); }
    reason: Under PTI the kernel's copy of a process's top entry gets NX.

  - names: __change_page_attr_set_clr
    code: >
      int LEAF(struct mm_struct *space, unsigned long long set, unsigned long long clear) {
      pte_t *place = pteflow_any_entry(), old = *place;
      pteval_t flags = (pte_flags(old) & ~clear) | set;
      if (!(flags & _PAGE_PRESENT)) flags &= ~_PAGE_GLOBAL;
      if (!pte_none(old)) *place = pfn_pte(pte_pfn(old), __pgprot(flags));
      return pteflow_any(); }
    reason: Changes an entry of the kernel in place, for all of set_memory_*().
  - {names: [set_memory_ro, set_pages_ro], code: "int LEAF(void) { return pteflow_change(0, _PAGE_RW | _PAGE_DIRTY); }", reason: Takes a right away.}
  - {names: set_memory_nx, code: "int LEAF(void) { return pteflow_change(_PAGE_NX & __supported_pte_mask, 0); }", reason: Likewise.}
  - {names: set_memory_rw, code: "int LEAF(void) { return pteflow_change(_PAGE_RW, 0); }", reason: Gives a right.}
  - {names: set_memory_x, code: "int LEAF(void) { return pteflow_change(0, _PAGE_NX); }", reason: Likewise.}
  - {names: set_memory_rox, code: "int LEAF(void) { return pteflow_change(0, _PAGE_RW | _PAGE_DIRTY | _PAGE_NX); }", reason: Makes code of data.}
  - {names: [set_memory_np, set_memory_np_noalias], code: "int LEAF(void) { return pteflow_change(0, _PAGE_PRESENT); }", reason: Unmaps.}
  - {names: set_memory_global, code: "int LEAF(void) { return pteflow_change(_PAGE_GLOBAL, 0); }", reason: What its name says.}
  - {names: set_memory_nonglobal, code: "int LEAF(void) { return pteflow_change(0, _PAGE_GLOBAL); }", reason: Likewise.}
  - names: [set_memory_uc, set_pages_uc, set_pages_array_uc]
    code: int LEAF(void) { return pteflow_change(pteflow_with_cache_type(0), 0); }
    reason: Adds the bits of a cache type.
  - names: [set_memory_wc, set_pages_array_wc]
    code: int LEAF(void) { return pteflow_change(pteflow_with_cache_type(0), _PAGE_PWT | _PAGE_PCD | _PAGE_PAT); }
    reason: Puts them in the place of the old ones.
  - names: [set_memory_wb, set_pages_wb, set_pages_array_wb]
    code: int LEAF(void) { return pteflow_change(0, _PAGE_PWT | _PAGE_PCD | _PAGE_PAT); }
    reason: Write-back has none.
  - names: [set_memory_encrypted, set_memory_decrypted]
    code: int LEAF(void) { return pteflow_change(0, 0); }
    reason: Changes one high bit of the frame, and no flag.
