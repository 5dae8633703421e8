rule: preserve-mask
arch: x86
severity: error
summary: A protection change drops a bit that it must keep, or keeps one that it must replace.
description: |
  pte_modify() and its kin give an entry new rights. The frame, the cache type and what is known
  about the page, such as that it is dirty or special, must stay. The rights, and whatever marks
  PROT_NONE, must all come from the new protection.
wrong: |
  #define _PAGE_CHG_MASK (PTE_PFN_MASK | _PAGE_GLOBAL | _PAGE_PCD | _PAGE_PWT | _PAGE_ACCESSED)
right: |
  #define _PAGE_CHG_MASK (PTE_PFN_MASK | _PAGE_PAT | _PAGE_PCD | _PAGE_PWT | _PAGE_ACCESSED)
fix: put exactly the bits that must stay into the mask
checks:
  - at: contract
    about: pte_modify
    code: |
      pteval_t LEAF(pte_t before, pgprot_t given) {
        pteval_t kept = _PAGE_PWT | _PAGE_PCD | _PAGE_PAT | _PAGE_SPECIAL | _PAGE_ACCESSED | _PAGE_SOFT_DIRTY;
      #ifdef _PAGE_UFFD_WP
        kept |= _PAGE_UFFD_WP;
      #endif
        before = __pte(pte_val(before) | _PAGE_PRESENT);
        pte_t after = pte_modify(before, __pgprot((pgprot_val(given) & (_PAGE_PRESENT | _PAGE_RW)) | _PAGE_ACCESSED | _PAGE_USER));
        return ((pte_val(before) ^ pte_val(after)) & kept) | (!pte_dirty(before) != !pte_dirty(after) ? _PAGE_DIRTY : 0) |
               (pteval_t)(pte_pfn(before) ^ pte_pfn(after)) << PAGE_SHIFT;
      }
    message: pte_modify() does not keep a bit that a change of protection must keep
  - at: contract
    about: pte_modify
    code: |
      pteval_t LEAF(pte_t before, pgprot_t given) {
        pteval_t rights = _PAGE_PRESENT | _PAGE_RW | _PAGE_USER | _PAGE_PROTNONE | _PAGE_NX | _PAGE_PKEY_MASK;
        pteval_t wanted = pgprot_val(given) & rights & (pgprot_val(given) & _PAGE_PRESENT ? __supported_pte_mask : ~0ULL);
        return (pte_val(pte_modify(before, __pgprot(wanted))) ^ wanted) & rights;
      }
    message: pte_modify() does not take a right from the new protection
  - at: contract
    about: pmd_modify
    code: |
      pteval_t LEAF(pmd_t before, pgprot_t given) {
        pteval_t kept = _PAGE_PWT | _PAGE_PCD | _PAGE_PSE | _PAGE_SPECIAL | _PAGE_ACCESSED | _PAGE_SOFT_DIRTY;
      #ifdef _PAGE_UFFD_WP
        kept |= _PAGE_UFFD_WP;
      #endif
        before = __pmd(pmd_val(before) | _PAGE_PRESENT | _PAGE_PSE);
        pmd_t after = pmd_modify(before, __pgprot((pgprot_val(given) & (_PAGE_RW | _PAGE_USER)) | _PAGE_PRESENT));
        return ((pmd_val(before) ^ pmd_val(after)) & (kept | _PAGE_PAT_LARGE)) | (!pmd_dirty(before) != !pmd_dirty(after) ? _PAGE_DIRTY : 0);
      }
    message: pmd_modify() does not keep a bit that a change of protection must keep
  - at: contract
    about: pmd_modify
    code: |
      pteval_t LEAF(pmd_t before, pgprot_t given) {
        pteval_t rights = _PAGE_PRESENT | _PAGE_RW | _PAGE_USER | _PAGE_PROTNONE | _PAGE_NX | _PAGE_PKEY_MASK;
        pteval_t wanted = pgprot_val(given) & rights & (pgprot_val(given) & _PAGE_PRESENT ? __supported_pte_mask : ~0ULL);
        return (pmd_val(pmd_modify(before, __pgprot(wanted))) ^ wanted) & rights;
      }
    message: pmd_modify() does not take a right from the new protection
  - at: contract
    about: pgprot_modify
    code: |
      pteval_t LEAF(pgprot_t before, pgprot_t given) {
        pteval_t rights = _PAGE_PRESENT | _PAGE_RW | _PAGE_USER | _PAGE_PROTNONE | _PAGE_NX;
        pteval_t after = pgprot_val(pgprot_modify(before, __pgprot(pgprot_val(given) & rights)));
        return ((after ^ pgprot_val(before)) & (_PAGE_PWT | _PAGE_PCD | _PAGE_PAT)) | ((after ^ pgprot_val(given)) & rights);
      }
    message: pgprot_modify() does not keep the cache type and replace the rights
  - at: contract
    about: pgprot_modify
    code: |
      pteval_t LEAF(pgprot_t before, pgprot_t given) {
        return (pgprot_val(pgprot_modify(before, given)) ^ pgprot_val(before)) & _PAGE_ENC;
      }
    message: pgprot_modify() does not keep the encryption bit
