# What the rules that serve all architectures know of an entry: only what the tree's accessors say.
# docs/rules.md describes the keys. Each architecture adds `legal`, `valid`, `user` and others.
model: x86, arm64, riscv

levels: [pte, pmd, pud]

properties:
  - {name: present, is: "!!pxx_present(entry)", called: presence}
  - {name: leaf, is: [pxx_present(entry) && pxx_leaf(entry), pxx_present(entry) && pxx_large(entry), "!!pxx_present(entry)"], called: whether it maps a page}
  - {name: swap, is: "!pxx_present(entry) && !pxx_none(entry)", called: the swap format}
  - {name: write, is: pxx_present(entry) && pxx_write(entry), called: Write}
  - {name: dirty, is: pxx_present(entry) && pxx_dirty(entry), called: Dirty}
  - {name: young, is: pxx_present(entry) && pxx_young(entry), called: Young}
  - {name: special, is: pxx_present(entry) && pxx_special(entry), called: the special mark}
  - {name: devmap, is: pxx_present(entry) && pxx_devmap(entry), called: the devmap mark}
  - {name: protnone, is: pxx_present(entry) && pxx_protnone(entry), called: PROT_NONE}
  # A mark has one bit in a present entry, and another in a swap entry.
  - name: soft_dirty
    is: ["pxx_present(entry) ? !!pxx_soft_dirty(entry) : !!pxx_swp_soft_dirty(entry)", pxx_present(entry) && pxx_soft_dirty(entry)]
    called: soft-dirty
  - name: uffd_wp
    is: "pxx_present(entry) ? !!pxx_uffd_wp(entry) : !!pxx_swp_uffd_wp(entry)"
    called: the userfaultfd mark
  - {name: exclusive, is: "!pxx_present(entry) && pxx_swp_exclusive(entry)", called: the exclusive mark}
  - name: swap_place
    is: "pxx_present(entry) ? 0 : pxx_to_swp_entry(entry).val"
    called: the swap type and offset
  - name: on_swap_device
    is: "!pxx_present(entry) && !pxx_none(entry) && swp_type(pxx_to_swp_entry(entry)) < MAX_SWAPFILES"
    called: the swap type
  - name: migration
    is: "!pxx_present(entry) && is_migration_entry(pxx_to_swp_entry(entry))"
    called: the migration type
  - name: migration_write
    is: "!pxx_present(entry) && is_writable_migration_entry(pxx_to_swp_entry(entry))"
    called: the writable migration type
  - name: device_private
    is: ["!pxx_present(entry) && is_device_private_entry(pxx_to_swp_entry(entry))", "0"]
    called: the device type

  - {name: readable, of: vm_area_struct, is: space->vm_flags & VM_READ, called: VM_READ}
  - {name: writable, of: vm_area_struct, is: space->vm_flags & VM_WRITE, called: VM_WRITE}
  - {name: read_only, of: vm_area_struct, is: "!(space->vm_flags & VM_WRITE)", called: VM_WRITE}
  - {name: runnable, of: vm_area_struct, is: space->vm_flags & VM_EXEC, called: VM_EXEC}
  - {name: shared, of: vm_area_struct, is: space->vm_flags & VM_SHARED, called: VM_SHARED}
  - {name: shadow_stack, of: vm_area_struct, is: [space->vm_flags & VM_SHADOW_STACK, "0"], called: VM_SHADOW_STACK}
  # The flag says that all of the area counts as soft-dirty, so tracking is on without it.
  - name: tracks_soft_dirty
    of: vm_area_struct
    is: VM_SOFTDIRTY && !(space->vm_flags & VM_SOFTDIRTY)
    called: soft-dirty tracking
  - {name: tracks_uffd_wp, of: vm_area_struct, is: IS_ENABLED(CONFIG_USERFAULTFD) && space->vm_flags & VM_UFFD_WP, called: VM_UFFD_WP}

operations:
  - name: present_accessor
    functions:
      [pxx_write, pxx_dirty, pxx_young, pxx_special, pxx_soft_dirty, pxx_uffd_wp, pxx_mkwrite, pxx_mkwrite_novma,
       pxx_wrprotect, pxx_mkdirty, pxx_mkclean, pxx_mkyoung, pxx_mkold, pxx_mkspecial, pxx_mksoft_dirty,
       pxx_clear_soft_dirty, pxx_mkuffd_wp, pxx_clear_uffd_wp, pxx_modify, pxx_mkinvalid, pxx_pfn,
       huge_pte_write, huge_pte_dirty, huge_pte_uffd_wp, huge_pte_mkwrite, huge_pte_wrprotect, huge_pte_mkdirty,
       huge_pte_mkuffd_wp, huge_pte_clear_uffd_wp, huge_pte_modify, vm_normal_page, vm_normal_folio,
       vm_normal_page_pmd, vm_normal_folio_pmd]
    reason: These take the entry for one that maps a page.
  - name: swap_accessor
    functions:
      [pxx_swp_soft_dirty, pxx_swp_uffd_wp, pxx_swp_exclusive, pxx_swp_mksoft_dirty, pxx_swp_clear_soft_dirty,
       pxx_swp_mkuffd_wp, pxx_swp_clear_uffd_wp, pxx_swp_mkexclusive, pxx_swp_clear_exclusive]
    reason: These take it for a swap entry.
  - name: swap_decoder
    functions: pxx_to_swp_entry
    reason: Takes it for a swap entry too, but newer kernels let it have any.
  - name: take
    functions:
      [ptep_get_and_clear, ptep_get_and_clear_full, ptep_clear_flush, ptep_modify_prot_start, get_and_clear_ptes,
       get_and_clear_full_ptes, modify_prot_start_ptes, huge_ptep_get_and_clear, huge_ptep_clear_flush,
       pmdp_huge_get_and_clear, pmdp_huge_clear_flush, pmdp_invalidate, pmdp_invalidate_ad,
       pudp_huge_get_and_clear, pudp_huge_clear_flush, pudp_invalidate]
    reason: These take an entry out of its table, and return it.
  - name: take_table
    functions: pmdp_collapse_flush
    reason: What this takes out points to a table, and has no marks of its own.
  - name: make_migration
    functions: [make_readable_migration_entry, make_readable_exclusive_migration_entry, make_writable_migration_entry]
    reason: These give a swap entry of the migration type.
  - name: keep_dirty
    functions: [folio_mark_dirty, folio_set_dirty, set_page_dirty, SetPageDirty, make_migration_entry_dirty]
    reason: The folio, or a migration entry, then knows that the page was written.
  - name: keep_young
    functions: [make_migration_entry_young, folio_mark_accessed, folio_set_referenced, mark_page_accessed]
    reason: Likewise, that it was used.
  - name: move_page
    functions: [folio_move_anon_rmap, page_move_anon_rmap]
    reason: The page goes to another area, as dirty or clean as it is.
  - name: change_address
    functions: [folio_move_anon_rmap, page_move_anon_rmap, double_pt_lock]
    reason: The new entry is for another address, to which the old one's write protection does not apply.
  - name: add_copy
    functions: [folio_add_new_anon_rmap, page_add_new_anon_rmap]
    reason: The page is new, so nothing but its entry can tell that it holds data.
  - name: find_page
    functions: [vm_normal_page, vm_normal_folio]
    reason: These give the page that an entry maps.
  - name: drop
    functions: [ptep_clear, clear_ptes]
    reason: These clear an entry, and do not return it.
  - name: unmap_page
    functions: [folio_remove_rmap_pte, folio_remove_rmap_ptes, page_remove_rmap]
    reason: The page is told that an entry no longer maps it.
  - name: file_page
    functions: [mm_counter_file, filemap_lock_folio, find_lock_page]
    reason: The page belongs to a file, and must be written back if it is dirty.
  - name: lock_entry
    functions: [pmd_trans_huge_lock, pte_offset_map_lock, __pte_offset_map_lock, huge_pte_lock]
    reason: What the function then reads may be of any kind, and no caller can have tested it.

leaves:
  - names: vm_normal_page
    code: >
      struct page *pteflow_some_page(void);
      struct page *LEAF(struct vm_area_struct *area, unsigned long address, pte_t entry) { return pteflow_some_page(); }
    reason: It gives a page or none, and changes neither the area nor an entry. Its many paths would only crowd out other tests.
  - names: page_swap_entry
    code: swp_entry_t LEAF(struct page *page) { return swp_entry(1, page->private); }
    reason: A page in the swap cache has its place on some swap device. Which one makes no difference.

contexts:
  - name: hugetlb
    functions: set_huge_pte_at
    reason: clear_refs skips hugetlb areas, so soft-dirty is not tracked in their entries.
  - name: self_test
    files: 'mm/debug_vm_pgtable\.c'
    reason: It works on the tables of an address space of its own, which is never loaded.

helpers:
  - {name: clear_soft_dirty, functions: [pxx_clear_soft_dirty, pxx_swp_clear_soft_dirty], reason: That is what they are for.}
  - {name: clear_uffd_wp, functions: [pxx_clear_uffd_wp, pxx_swp_clear_uffd_wp], reason: Likewise.}
  - {name: make_clean, functions: pxx_mkclean, reason: Likewise.}
  - {name: make_soft_dirty, functions: pxx_mksoft_dirty, reason: The code then carries the mark over.}
  - {name: make_young, functions: pxx_mkyoung, reason: It records an access.}
  - {name: make_swap, functions: swp_entry_to_pxx, reason: What it gives is a new swap entry.}
  - {name: make_dirty, functions: pxx_mkdirty, reason: A write fault makes the entry dirty as it makes it writable.}
  - {name: make_writable, functions: [pxx_mkwrite, pxx_mkwrite_novma], reason: Whoever calls these has decided on it.}
  - name: shadow_stack
    functions: [pte_mkwrite_shstk, pmd_mkwrite_shstk]
    reason: Making a shadow stack is what they are for.

definitions:
  # The old entry is in the format in which the code reads it. One that it ignores may be in either.
  - name: given_page
    is: given.leaf && given.legal && !calls.swap_accessor && !calls.swap_decoder && !also.swap_accessor
  - name: given_swap
    is: >
      (given.on_swap_device || given.migration || given.device_private) &&
      (calls.swap_accessor || calls.swap_decoder || !shares_flags) && !calls.present_accessor && !also.present_accessor
  # A type that is chosen on many paths may be too costly to work out, and then its maker tells.
  - name: new_migration
    is: via.make_swap && (with.make_migration || new.migration)
  - name: new_unmapped
    is: new_migration || (via.make_swap && new.on_swap_device)
  - name: new_swap
    is: new_unmapped || (via.make_swap && new.device_private)
  - name: new_table
    is: new.present && !new.leaf
  - name: rebuilt
    is: private && !saved && !new_table && !with.take_table && (given_page || given_swap)
  - name: legal_page
    is: given.leaf && given.legal
  # The kernel does not keep the mark for pages in a device's memory, as no checkpoint can hold them.
  - name: soft_dirty_counts
    is: "!in.hugetlb && !given.device_private"
