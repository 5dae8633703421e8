rule: nonpresent-pse
arch: x86
severity: warning
summary: A kernel entry that is not present keeps PSE.
description: |
  pmd_present(), pmd_leaf() and their kin answer yes for an entry with PSE, whether or not it has
  PRESENT. That is meant for a huge page of a process while it is split or changed. A large kernel
  page that is unmapped must lose both bits, or it still looks mapped.
wrong: |
  set_pmd(pmdp, __pmd(pmd_val(*pmdp) & ~(_PAGE_PRESENT | _PAGE_GLOBAL)));
right: |
  set_pmd(pmdp, __pmd(pmd_val(*pmdp) & ~(_PAGE_PRESENT | _PAGE_GLOBAL | _PAGE_PSE)));
fix: set _PAGE_PSE only together with _PAGE_PRESENT, and clear them together
checks:
  - when: absent_with_pse && !short_lived
    message: large kernel entry is not present but has _PAGE_PSE, so it still counts as a mapping
    explain: [new.PSE, new.PRESENT]
    blame: operation
  - when: absent_with_pse && short_lived
    severity: note
    message: large entry of a boot table is not present but has _PAGE_PSE
    explain: [new.PSE, new.PRESENT]
    blame: operation
