rule: implicit-global-clear
arch: x86
severity: warning
summary: A change or split drops GLOBAL from an entry that stays present.
description: |
  Changing an entry's other attributes, or splitting a large page, must leave GLOBAL as it was.
  Losing it costs TLB misses on every switch of address space, and on text that the user page tables
  share it makes the two mappings disagree. Only set_memory_nonglobal() is there to clear it.
wrong: |
  prot = __pgprot(pte_flags(old) & ~(_PAGE_RW | _PAGE_GLOBAL));
right: |
  prot = __pgprot(pte_flags(old) & ~_PAGE_RW);
fix: leave _PAGE_GLOBAL as it was in an entry that stays present
checks:
  - when: stays_present && old.GLOBAL && !new.GLOBAL && leaf && !in.make_nonglobal && !in.clone && !private
    message: entry stays present but loses _PAGE_GLOBAL, which this operation is not meant to change
    explain: new.GLOBAL
