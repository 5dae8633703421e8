rule: readonly-dirty
arch: x86
severity: error
summary: An entry gets Write=0 with Dirty=1, the encoding of a shadow stack, by accident.
description: |
  A CPU with shadow stacks lets shadow-stack accesses write to a page that is read-only and dirty.
  So whatever takes RW away must take DIRTY too, or move it to the software bit SAVED_DIRTY, and
  nothing may set DIRTY in a read-only entry. Only pte_mkwrite_shstk() and its kin mean it.
wrong: |
  pte = pte_clear_flags(pte, _PAGE_RW);
right: |
  pte = pte_mksaveddirty(pte_clear_flags(pte, _PAGE_RW));
fix: clear _PAGE_DIRTY together with _PAGE_RW, or save it with pte_mksaveddirty()
checks:
  - when: >
      SHADOW_STACKS && new.PRESENT && leaf && !new.RW && new.DIRTY && !via.shadow_stack &&
      !(derived && !old.RW && old.DIRTY) && !short_lived && !changed_by.fixed_rights
    message: entry is read-only and dirty, so the CPU takes the page for a shadow stack
    explain: [new.RW, new.DIRTY]
    blame: operation
  - at: contract
    about: pte_wrprotect
    when: SHADOW_STACKS
    code: |
      pteval_t LEAF(pteval_t given) {
        pteval_t after = pte_val(pte_wrprotect(__pte(given | _PAGE_PRESENT | _PAGE_RW)));
        return after & _PAGE_RW ? 0 : after & _PAGE_DIRTY;
      }
    message: pte_wrprotect() leaves a dirty entry read-only and dirty, like a shadow stack
  - at: contract
    about: pte_mkdirty
    when: SHADOW_STACKS
    code: |
      pteval_t LEAF(pteval_t given) {
        pteval_t after = pte_val(pte_mkdirty(__pte((given | _PAGE_PRESENT) & ~_PAGE_DIRTY)));
        return after & _PAGE_RW ? 0 : after & _PAGE_DIRTY;
      }
    message: pte_mkdirty() makes a read-only entry dirty, like a shadow stack
  - at: contract
    about: pmd_wrprotect
    when: SHADOW_STACKS
    code: |
      pteval_t LEAF(pmdval_t given) {
        pmdval_t after = pmd_val(pmd_wrprotect(__pmd(given | _PAGE_PRESENT | _PAGE_RW)));
        return after & _PAGE_RW ? 0 : after & _PAGE_DIRTY;
      }
    message: pmd_wrprotect() leaves a dirty entry read-only and dirty, like a shadow stack
  - at: contract
    about: pmd_mkdirty
    when: SHADOW_STACKS
    code: |
      pteval_t LEAF(pmdval_t given) {
        pmdval_t after = pmd_val(pmd_mkdirty(__pmd((given | _PAGE_PRESENT) & ~_PAGE_DIRTY)));
        return after & _PAGE_RW ? 0 : after & _PAGE_DIRTY;
      }
    message: pmd_mkdirty() makes a read-only entry dirty, like a shadow stack
