rule: unsupported-bit
arch: x86
severity: warning
summary: GLOBAL or NX reaches a present entry on a machine that lacks it.
description: |
  Without NX, bit 63 is reserved and the first access faults. Without PGE, GLOBAL must be clear, and
  Xen refuses it in a PV guest. pfn_pte() and its kin apply __supported_pte_mask; an entry that is
  put together by hand has to do that itself.
wrong: |
  set_pte(ptep, __pte(phys | __PAGE_KERNEL));
right: |
  set_pte(ptep, __pte(phys | (__PAGE_KERNEL & __supported_pte_mask)));
fix: build the entry with pfn_pte() or its kin, or AND the flags with __supported_pte_mask
checks:
  - when: global && !PGE && !before_features && !in.identity
    message: entry has _PAGE_GLOBAL on a machine without PGE
    explain: new.GLOBAL
    filter: supported
  - when: global && !PGE && !before_features && in.identity
    severity: note
    message: identity mapping has _PAGE_GLOBAL on a machine without PGE
    explain: new.GLOBAL
    filter: supported
  - when: new.PRESENT && new.NX && !NX && !saved && !before_features
    severity: error
    message: entry has _PAGE_NX on a machine without NX, where the bit is reserved
    explain: new.NX
    filter: supported
  - at: early-store
    when: new.PRESENT && new.NX && !NX && supported.NX
    message: entry has _PAGE_NX before __supported_pte_mask knows whether the CPU has NX
    explain: new.NX
    blame: store
    fix: map it after the NX feature has been probed, or leave _PAGE_NX out
