# What the kernel's C files do with the flags that a module gives them. These stand in where there
# are only headers. docs/modules.md explains them, and test_kernel_modules.py compares them with
# the real code of x86.
model: x86, arm64, riscv

includes: [pteflow_stubs.h]
stubs:
  - names: vmap
    code: >
      void *LEAF(struct page **pages, unsigned int count, unsigned long flags, pgprot_t prot) {
      vmap_pte_range(pgprot_nx(prot)); return pteflow_any_entry(); }
    reason: Maps the pages for the kernel, and never as code.
  - names: vmap_pfn
    code: >
      void *LEAF(unsigned long *frames, unsigned int count, pgprot_t prot) {
      vmap_pfn_apply(pgprot_nx(prot)); return pteflow_any_entry(); }
    reason: Likewise, for frames that have no struct page.
  - names: [ioremap_page_range, vmap_page_range]
    code: >
      int LEAF(unsigned long start, unsigned long end, phys_addr_t address, pgprot_t prot) {
      vmap_pte_range(pgprot_nx(prot)); return pteflow_any(); }
    reason: Likewise, for a range of addresses.
  - names: [__vmalloc_node_range, __vmalloc_node_range_noprof]
    code: >
      void *LEAF(unsigned long size, unsigned long align, unsigned long start, unsigned long end, gfp_t gfp, pgprot_t prot) {
      vmap_pte_range(prot); return pteflow_any_entry(); }
    reason: Maps new pages with the flags as they are.
  - names: vmap_pte_range
    code: void LEAF(pgprot_t prot) { pteflow_map(&init_mm, pfn_pte(pteflow_any_frame(), prot)); }
    reason: The store of all these, under a name that the context vmalloc has.
  - names: vmap_pfn_apply
    code: void LEAF(pgprot_t prot) { pteflow_map(&init_mm, pte_mkspecial(pfn_pte(pteflow_any_frame(), prot))); }
    reason: Likewise.

  - names: [remap_pfn_range, remap_pfn_range_notrack]
    code: >
      int LEAF(struct vm_area_struct *vma, unsigned long address, unsigned long frame, unsigned long size, pgprot_t prot) {
      pteflow_map(vma->vm_mm, pte_mkspecial(pfn_pte(pteflow_any_frame(), prot))); return pteflow_any(); }
    reason: Maps frames into a process. It may change the cache type, about which no rule asks here.
  - names: vmf_insert_pfn_prot
    code: >
      unsigned int LEAF(struct vm_area_struct *vma, unsigned long address, unsigned long frame, pgprot_t prot) {
      pteflow_map(vma->vm_mm, pte_mkspecial(pfn_pte(pteflow_any_frame(), prot))); return pteflow_any(); }
    reason: Likewise, for one frame.

  - names: [apply_to_page_range, apply_to_existing_page_range]
    code: >
      int LEAF(struct mm_struct *mm, unsigned long start, unsigned long size, pte_fn_t visit, void *data) {
      int result = pteflow_any();
      while (pteflow_any()) result = visit(pteflow_any_entry(), pteflow_any_frame(), data);
      return result; }
    reason: Hands each entry of the range to the callback.

  - names:
      [__page_table_check_pte_set, __page_table_check_ptes_set, __page_table_check_pmd_set, __page_table_check_pmds_set,
       __page_table_check_pud_set, __page_table_check_puds_set, __page_table_check_pte_clear,
       __page_table_check_pmd_clear, __page_table_check_pud_clear]
    code: void LEAF(void) {}
    reason: The accessors show these each entry, and they only count its pages.
---
model: arm64, riscv

stubs:
  - names: [ioremap_prot, __ioremap_prot, generic_ioremap_prot]
    code: >
      void *LEAF(phys_addr_t address, size_t size, pgprot_t prot) {
      vmap_pte_range(pgprot_nx(prot)); return pteflow_any_entry(); }
    reason: Maps a device for the kernel, and never as code.
  - names: [__sync_icache_dcache, mte_sync_tags, flush_icache_pte]
    code: void LEAF(void) {}
    reason: The accessors show these each entry, and they work on its page.
---
model: arm64

stubs:
  - names: [__contpte_try_fold, __contpte_try_unfold]
    code: void LEAF(void) {}
    reason: These write entries again with or without PTE_CONT, and with the other flags that they had.
  - names: contpte_set_ptes
    code: >
      void LEAF(struct mm_struct *mm, unsigned long address, pte_t *place, pte_t entry, unsigned int count) {
      __set_ptes(mm, address, place, pteflow_any() ? pte_mkcont(entry) : pte_mknoncont(entry), count); }
    reason: Stores a run of entries, with PTE_CONT where it can.
