rule: shared-mismatch
arch: x86
severity: warning
summary: A shared area has lost GLOBAL, or is global in only one set of page tables.
description: |
  The CPU entry area, espfix and the entry text are mapped by both the kernel and the user page
  tables. They are used on every system call, so they should be global, also under PTI. Where an
  entry is copied, both copies must agree, or the TLB holds two translations that differ.
wrong: |
  *user_pmd = pmd_set_flags(*kernel_pmd, _PAGE_GLOBAL);
right: |
  *kernel_pmd = pmd_set_flags(*kernel_pmd, _PAGE_GLOBAL);
  *user_pmd = *kernel_pmd;
fix: set _PAGE_GLOBAL if the CPU has PGE, without the default mask
# Before the default mask existed, PTI took GLOBAL out of the supported mask, and so from every area.
checks:
  - when: (in.entry_area || in.espfix) && PGE && new.PRESENT && leaf && !new.GLOBAL
    message: area that the user page tables share is not global
    explain: new.GLOBAL
    blame: context
    requires: default
  - when: in.clone && PGE && PTI && derived && new.PRESENT && leaf && !new.GLOBAL && !(old.GLOBAL && !in_place)
    message: entry that is cloned into the user page tables is not global
    explain: new.GLOBAL
    blame: context
    requires: default
  - when: in.clone && derived && !in_place && new.PRESENT && leaf && new.GLOBAL != old.GLOBAL
    message: the user page tables' copy of an entry and the kernel's disagree about _PAGE_GLOBAL
    explain: new.GLOBAL
    blame: context
    requires: default
    fix: change the kernel's entry first, then copy it
