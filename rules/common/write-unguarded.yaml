rule: write-unguarded
arch: [x86, arm64, riscv]
severity: warning
summary: An entry of a process becomes writable or dirty without a reason.
description: |
  Userfaultfd, soft-dirty tracking and copy-on-write all wait for a write fault. An entry that is
  made writable outside one must have no userfaultfd mark, and be soft-dirty already if that is
  tracked. A read must not make an entry dirty, which tells get_user_pages() that it may write. And
  a driver must not map pages writable into an area that is not.
wrong: |
  if (pte_dirty(pte))
          pte = pte_mkwrite(pte, vma);
right: |
  if (can_change_pte_writable(vma, address, pte))
          pte = pte_mkwrite(pte, vma);
fix: leave the entry read-only, so that the write faults
checks:
  - at: rebuild
    when: >
      rebuilt && !given.write && !given.migration_write && new.write &&
      changed_by.make_writable && !via.shadow_stack && !via.make_dirty &&
      ((given.uffd_wp && new.uffd_wp && space.tracks_uffd_wp) ||
       (derived && given_page && !new.soft_dirty && !in.hugetlb && space.tracks_soft_dirty))
    severity: error
    message: entry is made writable while userfaultfd or soft-dirty tracking waits for its next write
    explain: new.write
    blame: operation
  - at: rebuild
    when: rebuilt && derived && given_page && !given.write && !given.dirty && new.present && via.make_young
    never: "!via.make_dirty || new.write"
    severity: error
    message: a clean read-only entry is always made dirty, by a read too
    explain: new.dirty
    blame: operation
    fix: make the entry dirty only for a write
  - at: rebuild
    when: rebuilt && given_page && !given.dirty && !derived && new.present && with.move_page
    never: "!via.make_dirty"
    message: a clean page is always made dirty when it is moved
    explain: new.dirty
    blame: store
    fix: make the new entry dirty only if the old one is
  - at: law
    about: [vma_wants_writenotify, vma_set_page_prot, vm_get_page_prot]
    code: |
      pte_t LEAF(struct vm_area_struct *area) {
        struct vm_area_struct plain = {.vm_flags = VM_READ | VM_WRITE | VM_SHARED | (area->vm_flags & (VM_SOFTDIRTY | VM_UFFD_WP))};
        plain.vm_page_prot = vm_get_page_prot(plain.vm_flags);
        vma_set_page_prot(&plain);
        return pfn_pte(1, plain.vm_page_prot);
      }
    when: space.tracks_soft_dirty || space.tracks_uffd_wp
    gives: "!new.write"
    severity: error
    message: the protection of a shared area is writable while userfaultfd or soft-dirty tracking waits for writes
    fix: let vma_wants_writenotify() say yes for such an area
  - when: private && !saved && !derived && !from_slot && new.leaf && new.user && !via.make_writable && space.read_only
    never: "!new.write"
    message: pages are mapped writable whatever the protection of their area is
    explain: new.write
    fix: start from vma->vm_page_prot
