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
        pfn &= 0xfffff;
        prot = __pgprot((pgprot_val(prot) & ~PTE_PFN_MASK) | _PAGE_ACCESSED);
        return (pteval_t)(pte_pfn(pfn_pte(pfn, prot)) ^ pfn) << PAGE_SHIFT;
      }
    message: pte_pfn() does not give back the frame that pfn_pte() was given
    fix: invert the frame in both functions, and under the same condition
