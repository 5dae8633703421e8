rule: write-exec
arch: x86
severity: error
summary: A kernel leaf is writable and executable.
description: |
  Memory that can be both written and run turns any stray write into code execution. Map it
  writable while it is filled, and then read-only and executable. The direct map is a writable
  alias of all memory, so it must never become executable.
wrong: |
  set_pte(ptep, pfn_pte(pfn, PAGE_KERNEL_EXEC));
right: |
  code = vmap(pages, count, VM_MAP, PAGE_KERNEL);
  memcpy(code, text, size);
  set_memory_rox((unsigned long)code, count);
fix: map the memory writable or executable, but not both
checks:
  - when: writable_code && !private && !may_be_writable_code && !truncated && !changed_by.fixed_rights
    message: kernel mapping is both writable and executable
    explain: [new.NX, new.RW]
  - when: supported.NX && in.alias && stays_present && old.NX && !new.NX && !truncated && !changed_by.fixed_rights
    message: the change makes the page's alias executable too
    explain: new.NX
    blame: origin
    fix: keep _PAGE_NX out of the masks that are applied to the alias
