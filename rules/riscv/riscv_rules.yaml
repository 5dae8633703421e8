rule: private-global
arch: riscv
severity: error
summary: A present mapping of a process, of EFI or of a guest is GLOBAL.
description: |
  A global translation matches every ASID, and GLOBAL in a table makes all below it global. If the
  mapping belongs to one address space, the next one on that CPU can use it. In a guest's G-stage
  tables the bit is reserved, and the privileged specification asks software to clear it.
wrong: |
  set_pte_at(mm, address, ptep, pfn_pte(pfn, PAGE_KERNEL));
right: |
  prot = __pgprot(pgprot_val(PAGE_KERNEL) & ~_PAGE_GLOBAL);
  set_pte_at(mm, address, ptep, pfn_pte(pfn, prot));
fix: start from vma->vm_page_prot, or clear _PAGE_GLOBAL from the kernel protection
checks:
  - when: (private || efi) && !in.guest && global && !(efi && derived && old.GLOBAL)
    message: mapping of one address space is global, so it outlives the switch to another
    explain: new.GLOBAL
  - when: in.guest && global
    severity: warning
    message: G-stage entry of a guest has _PAGE_GLOBAL, which is reserved there
    explain: new.GLOBAL
    fix: start from a protection without _PAGE_GLOBAL, such as PAGE_WRITE
---
rule: nonpresent-global
arch: riscv
severity: warning
summary: A stored entry can lack PRESENT and have a bit 5 that came from GLOBAL.
description: |
  In a present entry bit 5 is GLOBAL. In one that is not present Linux reads it as _PAGE_PROT_NONE,
  and pte_present() answers yes. So clearing PRESENT and leaving GLOBAL makes an unmapped page look
  mapped. A bit 5 that comes from _PAGE_PROT_NONE or PAGE_NONE is meant that way, and is right.
wrong: |
  set_pte(ptep, __pte(pte_val(ptep_get(ptep)) & ~_PAGE_PRESENT));
right: |
  set_pte(ptep, __pte(pte_val(ptep_get(ptep)) & ~(_PAGE_PRESENT | _PAGE_GLOBAL)));
fix: clear _PAGE_GLOBAL together with _PAGE_PRESENT, and set it only in a present entry
highlight: GLOBAL
checks:
  - when: "!new.PRESENT && new.GLOBAL && !new.aliased"
    message: entry is not present but has _PAGE_GLOBAL, so pte_present() still says yes
    explain: [new.PRESENT, new.GLOBAL]
    blame: operation
---
rule: implicit-global-clear
arch: riscv
severity: warning
summary: A change or split drops GLOBAL from a kernel entry that stays present.
description: |
  Changing an entry's other attributes, or splitting a large page, must leave GLOBAL as it was. A
  kernel page without it needs a TLB entry for each ASID.
wrong: |
  val &= ~(_PAGE_WRITE | _PAGE_GLOBAL);
right: |
  val &= ~_PAGE_WRITE;
fix: leave _PAGE_GLOBAL as it was in an entry that stays present
checks:
  - when: stays_present && old.GLOBAL && !new.GLOBAL && leaf && !own_space
    message: entry stays present but loses _PAGE_GLOBAL, which this operation is not meant to change
    explain: new.GLOBAL
---
rule: write-exec
arch: riscv
severity: error
summary: A kernel leaf is writable and executable.
description: |
  Memory that can be both written and run turns any stray write into code execution. Map it
  writable while it is filled, and then read-only and executable. A kernel without
  CONFIG_STRICT_KERNEL_RWX has asked for writable text.
wrong: |
  set_pte(ptep, pfn_pte(pfn, PAGE_KERNEL_EXEC));
right: |
  code = vmap(pages, count, VM_MAP, PAGE_KERNEL);
  memcpy(code, text, size);
  set_memory_rox((unsigned long)code, count);
fix: map the memory writable or executable, but not both
checks:
  - when: >
      STRICT_RWX && new.PRESENT && new.WRITE && new.EXEC && !(derived && old.WRITE && old.EXEC) &&
      !own_space && !saved && !in.make_executable_or_writable && !for_boot && !in.transition
    message: kernel mapping is both writable and executable
    explain: [new.EXEC, new.WRITE]
---
rule: preserve-mask
arch: riscv
severity: error
summary: A protection change drops a bit that it must keep, or keeps one that it must replace.
description: |
  pte_modify() and pmd_modify() give an entry new rights. The frame and what is known about the page,
  such as that it is dirty or special, must stay. The rights, and the bit that marks PROT_NONE, must
  all come from the new protection: an entry that keeps that bit turns global.
wrong: |
  #define _PAGE_CHG_MASK (~(unsigned long)(_PAGE_PRESENT | _PAGE_LEAF | _PAGE_USER))
right: |
  #define _PAGE_CHG_MASK (~(unsigned long)(_PAGE_PRESENT | _PAGE_LEAF | _PAGE_USER | _PAGE_GLOBAL))
fix: put exactly the bits that must stay into the mask
checks:
  - at: contract
    about: pte_modify
    code: |
      unsigned long LEAF(pte_t before, pgprot_t given) {
        unsigned long kept = _PAGE_PFN_MASK | _PAGE_ACCESSED | _PAGE_DIRTY | _PAGE_SOFT | _PAGE_SPECIAL;
        return (pte_val(pte_modify(before, __pgprot(pgprot_val(given) & ~kept))) ^ pte_val(before)) & kept;
      }
    message: pte_modify() does not keep a bit that a change of protection must keep
  - at: contract
    about: pte_modify
    code: |
      unsigned long LEAF(pte_t before, pgprot_t given) {
        unsigned long rights = _PAGE_PRESENT | _PAGE_READ | _PAGE_WRITE | _PAGE_EXEC | _PAGE_USER | _PAGE_PROT_NONE;
        return (pte_val(pte_modify(before, given)) ^ pgprot_val(given)) & rights;
      }
    message: pte_modify() does not take a right from the new protection
  - at: contract
    about: pmd_modify
    code: |
      unsigned long LEAF(pmd_t before, pgprot_t given) {
        return pmd_val(pmd_modify(before, given)) ^ pte_val(pte_modify(__pte(pmd_val(before)), given));
      }
    message: pmd_modify() does not change the bits that pte_modify() does
