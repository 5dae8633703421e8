rule: global-lost
arch: x86
severity: note
summary: GLOBAL does not come back when a page is unmapped and mapped again.
description: |
  An entry rightly loses GLOBAL when it is made non-present. If nothing restores the bit with
  PRESENT, the kernel's mappings slowly turn non-global on a machine without PTI. That costs only
  speed.
wrong: |
  val |= _PAGE_PRESENT;
right: |
  val |= _PAGE_PRESENT | (_PAGE_GLOBAL & __default_kernel_pte_mask);
fix: set _PAGE_GLOBAL & __default_kernel_pte_mask together with _PAGE_PRESENT
highlight: GLOBAL
checks:
  - when: derived && !old.PRESENT && !old.empty && new.PRESENT && !new.GLOBAL && leaf && default.GLOBAL && !private && !before_features
    message: page is mapped again without the _PAGE_GLOBAL that it lost when it was unmapped
    explain: new.PRESENT
