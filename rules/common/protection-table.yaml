rule: protection-table
arch: [x86, arm64, riscv]
severity: error
summary: vm_get_page_prot() gives an area other rights than its flags ask for.
description: |
  Each entry of a process starts from the protection of its area. For each combination of VM_READ,
  VM_WRITE, VM_EXEC and VM_SHARED that must be a legal encoding with no more rights than were asked
  for. It is clean, and writable only if the area is shared, since a private page must fault to be
  copied. PROT_NONE must count as present, or it is taken for a swap entry.
wrong: |
  [VM_WRITE | VM_READ] = PAGE_SHARED,
right: |
  [VM_WRITE | VM_READ] = PAGE_COPY,
fix: mend the row of protection_map[], or the protection that it names
checks:
  - at: law
    about: [PAGE_NONE, pfn_pte]
    code: pte_t LEAF(void) { return pfn_pte(1, PAGE_NONE); }
    gives: new.present && !new.valid
    message: an entry with PAGE_NONE is taken for a swap entry, or can be used by the CPU
    fix: give PAGE_NONE a bit that pte_present() accepts and the CPU does not
  - at: law
    about: vm_get_page_prot
    code: &entry_for_area |
      pte_t LEAF(struct vm_area_struct *area) {
        return pfn_pte(1, vm_get_page_prot(area->vm_flags & (VM_READ | VM_WRITE | VM_EXEC | VM_SHARED)));
      }
    gives: new.present
    message: an entry with an area's protection does not count as present, so it is taken for a swap entry
  - at: law
    about: vm_get_page_prot
    code: *entry_for_area
    when: new.present && !shadow_stack_row
    gives: new.write == (space.writable && space.shared)
    message: a protection is writable though its area is not shared and writable, or the other way round
  - at: law
    about: vm_get_page_prot
    code: *entry_for_area
    gives: "!new.dirty"
    message: an entry with an area's protection is dirty from the start
  - at: law
    about: vm_get_page_prot
    code: *entry_for_area
    when: new.present
    gives: new.protnone == !(space.readable || space.writable || space.runnable)
    message: a protection is PROT_NONE though its area has rights, or the other way round
  - at: law
    about: vm_get_page_prot
    code: *entry_for_area
    when: (space.readable || space.writable || space.runnable) && can_forbid_running && !truncated
    gives: new.executable == space.runnable
    message: a protection is executable though its area is not, or the other way round
  - at: law
    about: vm_get_page_prot
    code: *entry_for_area
    when: space.readable || space.writable || (space.runnable && !can_hide_code)
    gives: new.user
    message: the protection of an area with rights is not one for user mode
  - at: law
    about: vm_get_page_prot
    code: *entry_for_area
    when: new.present && !shadow_stack_row
    gives: new.legal
    message: a protection is no legal encoding
  - at: law
    about: vm_get_page_prot
    code: |
      pte_t LEAF(struct vm_area_struct *area) {
        return pte_mkwrite_novma(pfn_pte(1, vm_get_page_prot(area->vm_flags & (VM_READ | VM_WRITE | VM_EXEC | VM_SHARED))));
      }
    when: space.writable && !shadow_stack_row
    gives: new.legal
    message: the protection of a writable area is no legal encoding once a write fault has made it writable
