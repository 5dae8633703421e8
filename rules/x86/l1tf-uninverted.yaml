rule: l1tf-uninverted
arch: x86
severity: error
summary: An entry that is neither present nor zero keeps its real frame number.
description: |
  A CPU with L1TF reads from the frame that an entry names even if the entry is not present. So
  Linux inverts the frame number of every such entry, unless it is all zero, and pte_pfn() inverts
  it back. pfn_pte() and pte_modify() see to that; clearing PRESENT by hand does not. Without PAE
  there are too few bits for it.
wrong: |
  set_pte(ptep, __pte(pte_val(*ptep) & ~(_PAGE_PRESENT | _PAGE_GLOBAL)));
right: |
  set_pte(ptep, pfn_pte(pte_pfn(*ptep), __pgprot(pte_flags(*ptep) & ~(_PAGE_PRESENT | _PAGE_GLOBAL))));
fix: build the entry with pfn_pte() or pte_modify(), which invert the frame, or clear all of it
checks:
  - when: exposes_frame && !short_lived
    message: entry is not present but keeps its real frame number, which L1TF can read
    explain: new.PRESENT
    blame: operation
  - when: exposes_frame && short_lived
    severity: note
    message: entry of a boot table is not present but keeps its real frame number
    explain: new.PRESENT
    blame: operation
  - at: contract
    about: [pte_pfn, pfn_pte]
    code: |
      pteval_t LEAF(unsigned long pfn, pgprot_t prot) {
        pfn &= PTE_PFN_MASK >> PAGE_SHIFT;
        prot = __pgprot((pgprot_val(prot) & ~PTE_PFN_MASK) | _PAGE_ACCESSED);
        return (pteval_t)(pte_pfn(pfn_pte(pfn, prot)) ^ pfn) << PAGE_SHIFT;
      }
    message: pte_pfn() does not give back the frame that pfn_pte() was given
    fix: invert the frame in both functions, and under the same condition
  - at: contract
    about: [__pte_needs_invert, pfn_pte, pfn_pmd, pfn_pud, pte_modify, pmd_modify, pud_modify]
    when: INVERTS_FRAMES
    code: |
      pteval_t LEAF(pteval_t entry) {
        return !__pte_needs_invert(entry) != !(entry && !(entry & _PAGE_PRESENT)) ? _PAGE_PRESENT : 0;
      }
    message: the frame is not inverted in exactly those entries that are neither present nor zero
    fix: invert the frame of every entry that is not present, unless it is all zero
  - at: contract
    about: pfn_pte
    when: INVERTS_FRAMES
    code: |
      pteval_t LEAF(unsigned long pfn, pgprot_t prot) {
        pteval_t flags = (pgprot_val(prot) & ~PTE_PFN_MASK & ~_PAGE_PRESENT) | _PAGE_ACCESSED;
        pteval_t entry = pte_val(pfn_pte(pfn & 0xfffff, __pgprot(flags)));
        return __pte_needs_invert(flags) ? ~(entry ^ (pteval_t)pfn << PAGE_SHIFT) & 0xfffff000 : 0;
      }
    message: pfn_pte() does not invert the frame of an entry that is not present
  - at: contract
    about: pfn_pmd
    when: INVERTS_FRAMES
    code: |
      pteval_t LEAF(unsigned long pfn, pgprot_t prot) {
        pteval_t flags = (pgprot_val(prot) & ~PTE_PFN_MASK & ~_PAGE_PRESENT) | _PAGE_ACCESSED;
        pteval_t entry = pmd_val(pfn_pmd(pfn & 0xfffff, __pgprot(flags)));
        return __pte_needs_invert(flags) ? ~(entry ^ (pteval_t)pfn << PAGE_SHIFT) & 0xffe00000 : 0;
      }
    message: pfn_pmd() does not invert the frame of an entry that is not present
  - at: contract
    about: pte_modify
    when: INVERTS_FRAMES
    code: |
      pteval_t LEAF(pteval_t given) {
        pteval_t before = given | _PAGE_PRESENT | _PAGE_ACCESSED;
        pteval_t after = pte_val(pte_modify(__pte(before), PAGE_NONE));
        return __pte_needs_invert(after) ? ~(before ^ after) & 0xffe00000 : 0;
      }
    message: pte_modify() does not invert the frame when it makes an entry PROT_NONE
  - at: contract
    about: pmd_modify
    when: INVERTS_FRAMES
    code: |
      pteval_t LEAF(pmdval_t given) {
        pmdval_t before = given | _PAGE_PRESENT | _PAGE_ACCESSED;
        pmdval_t after = pmd_val(pmd_modify(__pmd(before), PAGE_NONE));
        return __pte_needs_invert(after) ? ~(before ^ after) & 0xffe00000 : 0;
      }
    message: pmd_modify() does not invert the frame when it makes an entry PROT_NONE
  # A guest's entry is read by the host's CPU, which may have up to 52 address bits.
  - at: contract
    about: [__PHYSICAL_MASK_SHIFT, pfn_pte]
    when: INVERTS_FRAMES
    code: |
      pteval_t LEAF(void) {
        pteval_t entry = pte_val(pfn_pte(0, PAGE_NONE));
        return __pte_needs_invert(entry) && sizeof entry == 8 && BITS_PER_LONG == 32 ? ~entry & 0xfffff00000000 : 0;
      }
    message: the inversion of a frame leaves out address bits that a CPU may have
    fix: let the frame mask reach bit 51
