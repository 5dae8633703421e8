rule: implicit-global-set
arch: x86
severity: error
summary: A change or split adds GLOBAL to an entry that stays present.
description: |
  Changing an entry's other attributes, or splitting a large page, must leave GLOBAL as it was.
  Under PTI a page that turns global stays in the TLB while user code runs, and can be read through
  Meltdown. Only set_memory_global() and the PTI clone code are there to set it.
wrong: |
  if (pgprot_val(prot) & _PAGE_PRESENT)
          pgprot_val(prot) |= _PAGE_GLOBAL;
  else
          pgprot_val(prot) &= ~_PAGE_GLOBAL;
right: |
  if (!(pgprot_val(prot) & _PAGE_PRESENT))
          pgprot_val(prot) &= ~_PAGE_GLOBAL;
fix: leave _PAGE_GLOBAL as it was in an entry that stays present
checks:
  - when: stays_present && !old.GLOBAL && global && !in.make_global && !shared && !private
    message: entry gains _PAGE_GLOBAL, which this operation is not meant to change
    explain: new.GLOBAL
