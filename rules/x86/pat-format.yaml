rule: pat-format
arch: x86
severity: error
summary: The PAT bit is in the wrong place for the page size.
description: |
  The third bit of the cache type is bit 7 in a 4K entry. In a large entry that bit is PSE, and PAT
  is bit 12, which in a 4K entry is the lowest bit of the frame. Flags that go from one size to the
  other must be converted, or the page gets the wrong cache type or the wrong frame.
wrong: |
  prot = __pgprot(pgprot_val(pmd_pgprot(*pmdp)) & ~_PAGE_PSE);
right: |
  prot = pgprot_large_2_4k(pmd_pgprot(*pmdp));
fix: convert the flags with pgprot_large_2_4k() or pgprot_4k_2_large()
checks:
  - when: level.pte && !in.large_as_pte && !in_place && via.pmd_flags && stays_present && old.PSE && new.PAT != old.PAT_LARGE
    message: 4K entry that is made from a large one does not have its PAT bit in bit 7
    explain: new.PAT
    blame: operation
  - when: in.change_rights && in.large_as_pte && stays_present && old.PSE && new.PSE && old.PAT_LARGE && !new.PAT_LARGE
    message: large entry loses its PAT bit, bit 12, when its rights are changed
    explain: new.PAT_LARGE
    blame: operation
  - when: level.pmd && from.pte && stays_present && new.PSE && !in_place && !in.large_as_pte && old.PAT && !new.PAT_LARGE
    message: large entry that is made from a 4K one does not have its PAT bit in bit 12
    explain: new.PAT_LARGE
    blame: operation
  - at: contract
    about: [protval_4k_2_large, pgprot_4k_2_large]
    code: |
      pteval_t LEAF(pgprot_t small) {
        pteval_t given = pgprot_val(small) & ~PTE_PFN_MASK, pat = given & _PAGE_PAT;
        return (pgprot_val(pgprot_4k_2_large(__pgprot(given))) ^ (pat ? _PAGE_PAT_LARGE : 0)) & (_PAGE_PAT | _PAGE_PAT_LARGE);
      }
    message: pgprot_4k_2_large() does not move the PAT bit from bit 7 to bit 12
  - at: contract
    about: [protval_large_2_4k, pgprot_large_2_4k]
    code: |
      pteval_t LEAF(pgprot_t large) {
        pteval_t given = pgprot_val(large) & (~PTE_PFN_MASK | _PAGE_PAT_LARGE);
        pteval_t wanted = given & _PAGE_PAT_LARGE ? _PAGE_PAT : 0;
        return (pgprot_val(pgprot_large_2_4k(__pgprot(given))) ^ wanted) & (_PAGE_PAT | _PAGE_PAT_LARGE);
      }
    message: pgprot_large_2_4k() does not move the PAT bit from bit 12 to bit 7
  - at: contract
    about: pmd_set_huge
    code: |
      pteval_t LEAF(pgprot_t small) {
      #ifdef CONFIG_HAVE_ARCH_HUGE_VMAP
        pmd_t entry = native_make_pmd(0);
        pteval_t given = (pgprot_val(small) & ~PTE_PFN_MASK) | _PAGE_PRESENT;
        pmd_set_huge(&entry, 0, __pgprot(given));
        if (pmd_val(entry) & _PAGE_PRESENT)
          return (pmd_val(entry) & _PAGE_PAT_LARGE) ^ (given & _PAGE_PAT ? _PAGE_PAT_LARGE : 0);
      #endif
        return 0;
      }
    message: pmd_set_huge() does not put the PAT bit of its 4K protection into bit 12
  - at: contract
    about: pud_set_huge
    code: |
      pteval_t LEAF(pgprot_t small) {
      #if defined CONFIG_HAVE_ARCH_HUGE_VMAP && defined CONFIG_X86_64
        pud_t entry = native_make_pud(0);
        pteval_t given = (pgprot_val(small) & ~PTE_PFN_MASK) | _PAGE_PRESENT;
        pud_set_huge(&entry, 0, __pgprot(given));
        if (pud_val(entry) & _PAGE_PRESENT)
          return (pud_val(entry) & _PAGE_PAT_LARGE) ^ (given & _PAGE_PAT ? _PAGE_PAT_LARGE : 0);
      #endif
        return 0;
      }
    message: pud_set_huge() does not put the PAT bit of its 4K protection into bit 12
