rule: unfiltered-global
arch: x86
severity: error
summary: Under PTI a new kernel leaf can be GLOBAL outside the shared areas.
description: |
  A global translation survives the switch to the user page tables, so the page stays readable
  through Meltdown. Under PTI only what both sets of tables map may be global. PAGE_KERNEL and its
  kin pass __default_kernel_pte_mask, which lacks GLOBAL under PTI; __PAGE_KERNEL and its kin do not.
wrong: |
  vmap(pages, count, VM_MAP, __pgprot(__PAGE_KERNEL));
right: |
  vmap(pages, count, VM_MAP, PAGE_KERNEL);
fix: use PAGE_KERNEL or one of its kin, or AND the flags with __default_kernel_pte_mask
checks:
  - when: >
      PTI && global && !(derived && (old.PRESENT || old.GLOBAL)) && !private && !shared &&
      !in.make_global && !in.early_fixmap && !before_features && !in.identity
    message: kernel mapping is global under PTI, so it stays in the TLB while user code runs
    explain: new.GLOBAL
    filter: default
  - when: PTI && global && !derived && in.identity && !before_features
    severity: warning
    message: identity mapping is global under PTI, because its flags do not pass the default mask
    explain: new.GLOBAL
    filter: default
