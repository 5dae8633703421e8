rule: mark-lost
arch: [x86, arm64, riscv]
severity: error
summary: An entry is rebuilt for the same page, and a mark of the old one is lost.
description: |
  Swapping, migration, a split and fork replace an entry by another for the same page. Soft-dirty
  and the userfaultfd mark must follow from the old entry, each in the new one's format, or a
  checkpoint misses a change and a write goes unreported. So must the dirty state, and in a migration
  the young bit, unless the folio is told. A mark counts as lost if no path carries it over or
  clears it on purpose.
wrong: |
  pte = swp_entry_to_pte(entry);
  set_pte_at(mm, address, ptep, pte);
right: |
  pte = swp_entry_to_pte(entry);
  if (pte_soft_dirty(old))
          pte = pte_swp_mksoft_dirty(pte);
  if (pte_uffd_wp(old))
          pte = pte_swp_mkuffd_wp(pte);
  set_pte_at(mm, address, ptep, pte);
fix: test the mark in the old entry and set it in the new one, each with the accessor of its format
checks:
  # Making an entry dirty sets the mark too, which is no sign that it is carried over.
  - at: rebuild
    when: rebuilt && soft_dirty_counts && given.soft_dirty && new.present && !new.dirty
    never: new.soft_dirty || via.clear_soft_dirty
    message: the new entry does not get the old entry's soft-dirty mark
    explain: new.soft_dirty
    blame: store
  - at: rebuild
    when: rebuilt && soft_dirty_counts && given.soft_dirty && new_unmapped
    never: new.soft_dirty || via.clear_soft_dirty
    message: the new entry does not get the old entry's soft-dirty mark
    explain: new.soft_dirty
    blame: store
  # An entry with the mark is never writable, and a write fault ends it.
  - at: rebuild
    when: rebuilt && given.uffd_wp && !given.write && !given.migration_write && new.present && !new.write && !with.change_address
    never: new.uffd_wp || via.clear_uffd_wp
    message: the new entry does not get the old entry's userfaultfd mark
    explain: new.uffd_wp
    blame: store
  - at: rebuild
    when: rebuilt && given.uffd_wp && !given.write && !given.migration_write && new_swap
    never: new.uffd_wp || via.clear_uffd_wp
    message: the new entry does not get the old entry's userfaultfd mark
    explain: new.uffd_wp
    blame: store
  - at: rebuild
    when: rebuilt && given.dirty && new.present && !via.shadow_stack && (same_frame || with.move_page)
    never: new.dirty || via.make_clean
    message: the new entry is clean although the old one was dirty
    explain: new.dirty
    blame: store
  - at: rebuild
    when: rebuilt && given.dirty && new_unmapped
    never: with.keep_dirty
    message: a dirty entry is unmapped, and neither the folio nor the new entry is told
    blame: store
    fix: call folio_mark_dirty() if the old entry is dirty
  - at: rebuild
    when: rebuilt && given.young && new_migration
    never: with.keep_young
    severity: warning
    message: a young entry becomes a migration entry, and neither that nor the folio is told
    blame: store
    fix: call make_migration_entry_young() if the old entry is young
  - at: rebuild
    when: rebuilt && with.add_copy && given.dirty && given.soft_dirty && new.present && via.make_soft_dirty && !new.dirty
    message: the copy of a page gets its soft-dirty mark, but not its dirty state
    explain: new.dirty
    blame: store
    fix: make the new entry dirty
  - at: accessor
    when: calls.find_page && given.dirty && with.drop && with.unmap_page && with.file_page
    never: with.keep_dirty
    message: a page of a file is unmapped, and its folio is not told if the entry was dirty
    blame: store
    fix: take the entry with ptep_get_and_clear(), and call folio_mark_dirty() if it is dirty
