rule: private-global
arch: arm64
severity: error
summary: A valid mapping of a process or of EFI lacks nG.
description: |
  A translation without nG matches every ASID. If the mapping belongs to one address space, the next
  one on that CPU can use it. Kernel protections have nG only under KPTI.
wrong: |
  set_pte_at(mm, address, ptep, pfn_pte(pfn, PAGE_KERNEL));
right: |
  set_pte_at(mm, address, ptep, pfn_pte(pfn, __pgprot(pgprot_val(PAGE_KERNEL) | PTE_NG)));
fix: start from vma->vm_page_prot, or add PTE_NG
checks:
  - when: own_space && new.VALID && !new.NG && (leaf || saved) && !(derived && !old.NG && (efi || !old.VALID))
    message: mapping of one address space lacks PTE_NG, so it outlives the switch to another
    explain: new.NG
---
rule: unfiltered-global
arch: arm64
severity: error
summary: Under KPTI a new kernel leaf can lack nG outside the entry trampoline.
description: |
  KPTI gives user code an ASID of its own, which hides only translations that have nG. A global
  kernel page stays readable through Meltdown. PAGE_KERNEL, PROT_DEFAULT and their kin get nG from
  PTE_MAYBE_NG; _PROT_DEFAULT and flags that are put together by hand do not.
wrong: |
  vmap(pages, count, VM_MAP, __pgprot(_PAGE_DEFAULT | PTE_PXN | PTE_UXN));
right: |
  vmap(pages, count, VM_MAP, PAGE_KERNEL);
fix: use PAGE_KERNEL or one of its kin, or add PTE_MAYBE_NG
checks:
  - when: KPTI && global && !stays_valid && !(derived && old.empty) && !own_space && !in.trampoline
    message: kernel mapping lacks PTE_NG under KPTI, so it stays in the TLB while user code runs
    explain: new.NG
---
rule: implicit-global-set
arch: arm64
severity: error
summary: Under KPTI, a change drops nG from a kernel entry that stays valid.
description: |
  Changing an entry's other attributes must leave nG as it was. Under KPTI a page that turns global
  can be read through Meltdown, and pgattr_change_is_safe() forbids the change on a live entry.
wrong: |
  pte = clear_pte_bit(pte, __pgprot(PTE_WRITE | PTE_NG));
right: |
  pte = clear_pte_bit(pte, __pgprot(PTE_WRITE));
fix: leave PTE_NG as it was in an entry that stays valid
checks:
  - when: KPTI && stays_valid && old.NG && global && !own_space && !in.trampoline
    message: entry loses PTE_NG and turns global, which this operation is not meant to change
    explain: new.NG
---
rule: implicit-global-clear
arch: arm64
severity: warning
summary: Without KPTI, a change adds nG to a kernel entry that stays valid.
description: |
  Changing an entry's other attributes must leave nG as it was. A kernel page with nG needs a TLB
  entry for each ASID.
wrong: |
  pte = set_pte_bit(pte, __pgprot(PTE_RDONLY | PTE_NG));
right: |
  pte = set_pte_bit(pte, __pgprot(PTE_RDONLY));
fix: leave PTE_NG as it was in an entry that stays valid
checks:
  - when: "!KPTI && stays_valid && in_place && !old.NG && new.NG && leaf && !own_space"
    message: entry stays valid but gains PTE_NG, which this operation is not meant to change
    explain: new.NG
---
rule: nonpresent-global
arch: arm64
severity: warning
summary: An invalid entry keeps nG by accident, or loses the mark that shares its bit.
description: |
  In a valid entry bit 11 is nG. In an invalid one, Linux 6.10 and later read it as
  PTE_PRESENT_INVALID, and pte_present() answers yes. So a kernel page that only loses PTE_VALID
  counts as present under KPTI and as absent without. A page of a process that loses both bits but
  keeps its frame is taken for a swap entry.
wrong: |
  __set_pte(ptep, clear_pte_bit(pte, __pgprot(PTE_VALID)));
right: |
  __set_pte(ptep, pte_mkinvalid(pte));
fix: use pte_mkinvalid() if the entry is to count as present, or else clear all of it
highlight: NG
checks:
  - when: "!own_space && KPTI && !new.VALID && new.PRESENT_INVALID && !new.aliased && !(derived && !old.VALID)"
    message: invalid kernel entry keeps PTE_NG, so pte_present() says yes under KPTI and no without
    explain: [new.VALID, new.NG]
    blame: operation
  - when: private && derived && old.VALID && !new.VALID && !new.PRESENT_INVALID && new.PXN && !via.swap_encoding
    severity: error
    message: invalid entry of a process keeps its flags but not PTE_PRESENT_INVALID, so it is taken for a swap entry
    explain: [new.NG, new.VALID]
    blame: operation
---
rule: write-exec
arch: arm64
severity: error
summary: A kernel leaf is writable and executable.
description: |
  Memory that can be both written and run turns any stray write into code execution. A page is
  writable if it lacks PTE_RDONLY, or has PTE_WRITE, with which the CPU clears that bit by itself.
  The kernel can run it unless it has PTE_PXN, and user code can unless it has PTE_UXN.
wrong: |
  set_pte(ptep, pfn_pte(pfn, PAGE_KERNEL_EXEC));
right: |
  code = vmap(pages, count, VM_MAP, PAGE_KERNEL);
  memcpy(code, text, size);
  set_memory_rox((unsigned long)code, count);
fix: map the memory writable or executable, but not both
checks:
  - when: >
      RODATA && new.VALID && leaf && writable && !new.PXN && !(was_writable && !old.PXN) &&
      !own_space && !saved && !in.make_executable_or_writable && !in.transition
    message: kernel mapping is both writable and executable
    explain: [new.PXN, new.RDONLY]
  - when: new.VALID && leaf && writable && !new.UXN && !new.USER && !(derived && !old.UXN) && !own_space && !saved
    message: writable kernel mapping lacks PTE_UXN, so user code can run it
    explain: new.UXN
    fix: add PTE_UXN, which every kernel mapping has
  - when: private && new.VALID && (leaf || saved) && !new.PXN && !(derived && !old.PXN) && !efi && !guarded_stack
    message: mapping of a process lacks PTE_PXN, so the kernel can run what the process wrote
    explain: new.PXN
    fix: start from vma->vm_page_prot, or add PTE_PXN
  # With permission indirection, USER, WRITE, PXN and UXN index a table with four bits for each: 2
  # allows running and 4 writing. It must allow no more than the bits do on other CPUs.
  - at: contract
    about: PIE_E1
    code: |
      pteval_t LEAF(pteval_t entry) {
      #ifdef PIE_E1
        unsigned long kernel = PIE_E1 >> 4 * pte_pi_index(entry);
        return (kernel & 2 && entry & (PTE_PXN | PTE_USER) ? PTE_PXN : 0) | (kernel & 4 ? ~entry & PTE_WRITE : 0);
      #else
        return 0;
      #endif
      }
    message: the table of indirect permissions lets the kernel run or write what an entry's bits forbid
    fix: give each index no more rights than its bits have without indirection
  - at: contract
    about: PIE_E0
    code: |
      pteval_t LEAF(pteval_t entry) {
      #ifdef PIE_E0
        unsigned long user = PIE_E0 >> 4 * pte_pi_index(entry);
        return (user & 2 ? entry & PTE_UXN : 0) | (user & 4 ? ~entry & PTE_WRITE : 0) | (user & 13 ? ~entry & PTE_USER : 0);
      #else
        return 0;
      #endif
      }
    message: the table of indirect permissions lets user code do what an entry's bits forbid
    fix: give each index no more rights than its bits have without indirection
---
rule: preserve-mask
arch: arm64
severity: error
summary: A protection change drops a bit that it must keep, or keeps one that it must replace.
description: |
  pte_modify() and pmd_modify() give an entry new rights. The frame, the entry's kind and what is
  known about the page, such as that it is dirty or special, must stay. That includes the dirty state
  that the CPU records by clearing PTE_RDONLY. The rights must all come from the new protection.
wrong: |
  const pteval_t mask = PTE_USER | PTE_PXN | PTE_RDONLY | PTE_VALID | PTE_WRITE | PTE_SPECIAL;
right: |
  const pteval_t mask = PTE_USER | PTE_PXN | PTE_UXN | PTE_RDONLY | PTE_VALID | PTE_WRITE;
fix: put exactly the bits that must change into the mask
checks:
  - at: contract
    about: pte_modify
    code: |
      pteval_t LEAF(pte_t before, pgprot_t given) {
        pteval_t kept = PTE_ADDR_LOW | (PTE_TABLE_BIT & ~PTE_VALID) | PTE_SHARED | PTE_AF | PTE_CONT | PTE_SPECIAL;
      #ifdef PTE_DEVMAP
        kept |= PTE_DEVMAP;
      #endif
      #ifdef PTE_UFFD_WP
        kept |= PTE_UFFD_WP;
      #endif
        pte_t after = pte_modify(before, __pgprot((pgprot_val(given) | PTE_RDONLY) & ~PTE_DIRTY));
        return ((pte_val(before) ^ pte_val(after)) & kept) | (!pte_dirty(before) != !pte_dirty(after) ? PTE_DIRTY : 0);
      }
    message: pte_modify() does not keep a bit that a change of protection must keep
  - at: contract
    about: pte_modify
    code: |
      pteval_t LEAF(pte_t before, pgprot_t given) {
        pteval_t rights = PTE_VALID | PTE_USER | PTE_WRITE | PTE_PXN | PTE_UXN | PTE_GP;
      #ifdef PTE_PROT_NONE
        rights |= PTE_PROT_NONE;
      #endif
      #ifdef PTE_PO_IDX_MASK
        rights |= PTE_PO_IDX_MASK;
      #endif
        pteval_t after = pte_val(pte_modify(before, __pgprot(pgprot_val(given) | PTE_RDONLY)));
        return ((after ^ pgprot_val(given)) & rights) | (after & PTE_WRITE ? 0 : ~after & PTE_RDONLY);
      }
    message: pte_modify() does not take a right from the new protection
  - at: contract
    about: pmd_modify
    code: |
      pteval_t LEAF(pmd_t before, pgprot_t given) {
        return pmd_val(pmd_modify(before, given)) ^ pte_val(pte_modify(__pte(pmd_val(before)), given));
      }
    message: pmd_modify() does not change the bits that pte_modify() does
  - at: contract
    about: pte_wrprotect
    code: |
      pteval_t LEAF(pte_t before) {
        pte_t after = pte_wrprotect(before);
        return (!pte_dirty(before) != !pte_dirty(after) ? PTE_DIRTY : 0) |
               ((pte_val(after) ^ PTE_RDONLY) & (PTE_RDONLY | PTE_WRITE));
      }
    message: pte_wrprotect() does not make the entry read-only and keep its dirty state
    fix: move the hardware's dirty state to PTE_DIRTY, then clear PTE_WRITE and set PTE_RDONLY
---
rule: dirty-state
arch: arm64
severity: error
summary: PTE_DIRTY, PTE_RDONLY and PTE_WRITE of an entry disagree.
description: |
  The CPU lets a page be written if it lacks PTE_RDONLY. If it has that bit and PTE_WRITE, the CPU
  clears it at the first write, which is how Linux learns that the page is dirty. So a read-only page
  needs PTE_RDONLY and must lack PTE_WRITE, and a page that is writable and dirty must lack
  PTE_RDONLY. Nothing handles the fault of a kernel page on a CPU that leaves the bit alone.
wrong: |
  prot = __pgprot(pgprot_val(PAGE_KERNEL) | PTE_RDONLY);
right: |
  prot = PAGE_KERNEL_RO;
fix: change PTE_WRITE and PTE_RDONLY together, or use pte_wrprotect() and pte_mkdirty()
checks:
  - when: sets_dirty_state && new.AF && !new.WRITE && !new.RDONLY
    message: entry lacks both PTE_WRITE and PTE_RDONLY, so it can be written though pte_write() says no
    explain: [new.RDONLY, new.WRITE]
    blame: operation
  - when: sets_dirty_state && private && !efi && new.WRITE && new.DIRTY && new.RDONLY
    message: entry is writable and dirty but has PTE_RDONLY, so a write may fault without end
    explain: [new.RDONLY, new.DIRTY]
    blame: operation
  - when: >
      sets_dirty_state && (in_kernel_space || efi) && !saved && !from_slot && !in.self_test && new.WRITE && new.RDONLY &&
      !(derived && (old.WRITE || !old.DIRTY) && old.RDONLY)
    message: kernel mapping has both PTE_RDONLY and PTE_WRITE, so it depends on the CPU whether it can be written
    explain: [new.RDONLY, new.WRITE]
    blame: operation
  - at: contract
    about: [_PAGE_KERNEL_RO, PAGE_KERNEL_RO]
    code: |
      pteval_t LEAF(void) {
        return pte_val(pte_mkwrite_novma(pfn_pte(0, PAGE_KERNEL_RO))) & PTE_RDONLY;
      }
    message: pte_mkwrite_novma() leaves a read-only kernel page read-only
    fix: give the kernel's protections PTE_DIRTY
