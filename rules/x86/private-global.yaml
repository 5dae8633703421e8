rule: private-global
arch: x86
severity: error
summary: A present user, per-process or temporary-mm mapping is GLOBAL.
description: |
  A global translation is not flushed when the address space changes. If the mapping belongs to one
  process, or to a temporary mm, the next process on that CPU can use it.
wrong: |
  set_pte_at(mm, address, ptep, pfn_pte(pfn, PAGE_KERNEL));
right: |
  prot = __pgprot(pgprot_val(PAGE_KERNEL) & ~_PAGE_GLOBAL);
  set_pte_at(mm, address, ptep, pfn_pte(pfn, prot));
fix: start from vma->vm_page_prot, or clear _PAGE_GLOBAL from the kernel protection
checks:
  - when: private && new.PRESENT && new.GLOBAL && (leaf || saved) && !ors.supported && !ors.default
    message: mapping of one address space is global, so it outlives the switch to another
    explain: new.GLOBAL
