rule: helper-law
arch: [x86, arm64, riscv]
severity: error
summary: A page-table helper does not do what its name says, or does more.
description: |
  Generic code relies on what Documentation/mm/arch_pgtable_helpers.rst says of each helper. So for
  every entry, a helper must give the property in its name, as the matching test reads it, and leave
  all others alone: the frame, the rights, the dirty state and each mark. Making an entry writable
  does not make it dirty, and write-protecting it does not make it clean.
wrong: |
  static inline pte_t pte_mkwrite_novma(pte_t pte) { return pte_set_flags(pte, _PAGE_RW | _PAGE_DIRTY); }
right: |
  static inline pte_t pte_mkwrite_novma(pte_t pte) { return pte_set_flags(pte, _PAGE_RW); }
fix: change only the bits of the property that the helper is named for
checks:
  - {at: law, about: pxx_mkyoung, when: legal_page, gives: new.young, changes: young}
  - {at: law, about: pxx_mkold, when: legal_page, gives: "!new.young", changes: young}
  # A write makes a page soft-dirty too.
  - {at: law, about: pxx_mkdirty, when: legal_page, gives: new.dirty, changes: [dirty, soft_dirty]}
  - {at: law, about: pxx_mkclean, when: legal_page, gives: "!new.dirty", changes: dirty}
  - {at: law, about: pxx_mkwrite_novma, when: legal_page && given_readable, gives: new.write, changes: write}
  - {at: law, about: pxx_wrprotect, when: legal_page, gives: "!new.write", changes: write}
  - {at: law, about: pxx_mkspecial, when: legal_page, gives: new.special, changes: special}
  - {at: law, about: pxx_mkdevmap, when: legal_page, gives: new.devmap, changes: [devmap, special]}
  - {at: law, about: pxx_mksoft_dirty, when: legal_page, gives: new.soft_dirty, changes: soft_dirty}
  - {at: law, about: pxx_clear_soft_dirty, when: legal_page, gives: "!new.soft_dirty", changes: soft_dirty}
  - {at: law, about: pxx_mkuffd_wp, when: legal_page, gives: new.uffd_wp, changes: [uffd_wp, write]}
  - {at: law, about: pxx_clear_uffd_wp, when: legal_page, gives: "!new.uffd_wp", changes: uffd_wp}

  - {at: law, about: pxx_swp_mksoft_dirty, when: given.swap, gives: new.soft_dirty, changes: soft_dirty}
  - {at: law, about: pxx_swp_mkuffd_wp, when: given.swap, gives: new.uffd_wp, changes: uffd_wp}
  - {at: law, about: pxx_swp_mkexclusive, when: given.swap, gives: new.exclusive, changes: exclusive}
  # An entry that was nothing but the mark is empty without it.
  - {at: law, about: pxx_swp_clear_soft_dirty, when: given.swap && new.swap, gives: "!new.soft_dirty", changes: soft_dirty}
  - {at: law, about: pxx_swp_clear_uffd_wp, when: given.swap && new.swap, gives: "!new.uffd_wp", changes: uffd_wp}
  - {at: law, about: pxx_swp_clear_exclusive, when: given.swap && new.swap, gives: "!new.exclusive", changes: exclusive}

  - at: law
    about: pxx_mkwrite
    code: |
      pxx_t LEAF(pxx_t entry, struct vm_area_struct *area) { return pxx_mkwrite(entry, area); }
    when: legal_page && given_readable && !space.shadow_stack
    gives: new.write
    changes: write
  # Older kernels, and the highest level, take no area.
  - {at: law, about: pxx_mkwrite, when: legal_page && given_readable, gives: new.write, changes: write}
  # Only a build with transparent huge pages uses it, and naming the option turns the law off in others.
  - at: law
    about: pmd_mkinvalid
    level: pmd
    code: pmd_t LEAF(pmd_t entry) { (void)CONFIG_TRANSPARENT_HUGEPAGE; return pmd_mkinvalid(entry); }
    when: legal_page && can_forbid_running
    gives: "!new.valid"
    changes: [valid, legal, protnone]
  - {at: law, about: pud_mkinvalid, level: pud, when: legal_page, gives: "!new.valid"}
  # On RISC-V each protection has the accessed bit, and that does no harm.
  - at: law
    about: pxx_modify
    code: |
      pxx_t LEAF(pxx_t entry, bool shared) { return pxx_modify(entry, shared ? PAGE_SHARED : vm_get_page_prot(VM_READ)); }
    when: legal_page
    gives: new.valid && (given.young -> new.young)
    changes: &rights [valid, write, user, executable, protnone, cache_type, key, young]
  # No code asks pud_present() to know PROT_NONE, as NUMA balancing leaves that level alone.
  - at: law
    about: pxx_modify
    code: pxx_t LEAF(pxx_t entry) { return pxx_modify(entry, PAGE_NONE); }
    when: legal_page && !level.pud
    gives: new.present && !new.valid && (given.young -> new.young)
    changes: *rights

  # Through a pointer. What is left in the table, or what is returned, is the result.
  - at: law
    about: pxxp_set_wrprotect
    code: |
      pxx_t LEAF(pxx_t entry, struct mm_struct *mm) { pxxp_set_wrprotect(mm, 0, &entry); return entry; }
    when: legal_page && given_single
    gives: "!new.write"
    changes: write
  - at: law
    about: pxxp_test_and_clear_young
    code: |
      pxx_t LEAF(pxx_t entry, struct vm_area_struct *area) { pxxp_test_and_clear_young(area, 0, &entry); return entry; }
    when: legal_page && given_single
    gives: "!new.young"
    changes: young
  - at: law
    about: pxxp_set_access_flags
    code: |
      pxx_t LEAF(pxx_t entry, struct vm_area_struct *area) {
        pxxp_set_access_flags(area, 0, &entry, pxx_mkyoung(pxx_mkdirty(entry)), 1);
        return entry;
      }
    when: legal_page && given_single && given.valid
    gives: new.young && new.dirty
    changes: [young, dirty, soft_dirty]
  - at: law
    about: ptep_get_and_clear
    code: |
      pte_t LEAF(pte_t entry, struct mm_struct *mm) { pte_t was = ptep_get_and_clear(mm, 0, &entry); return pte_val(entry) ? __pte(0) : was; }
    when: given_single
    gives: new.present == given.present
    changes: valid
  - at: law
    about: ptep_get_and_clear_full
    code: |
      pte_t LEAF(pte_t entry, struct mm_struct *mm) { pte_t was = ptep_get_and_clear_full(mm, 0, &entry, 0); return pte_val(entry) ? __pte(0) : was; }
    when: given_single
    gives: new.present == given.present
    changes: valid
  - at: law
    about: pmdp_huge_get_and_clear
    level: pmd
    code: |
      pmd_t LEAF(pmd_t entry, struct mm_struct *mm) { pmd_t was = pmdp_huge_get_and_clear(mm, 0, &entry); return pmd_val(entry) ? __pmd(0) : was; }
    when: given_single
    gives: new.present == given.present
    changes: valid
  - at: law
    about: pudp_huge_get_and_clear
    level: pud
    code: |
      pud_t LEAF(pud_t entry, struct mm_struct *mm) { pud_t was = pudp_huge_get_and_clear(mm, 0, &entry); return pud_val(entry) ? __pud(0) : was; }
    when: given_single
    gives: new.present == given.present
    changes: valid
  - at: law
    about: pmdp_huge_get_and_clear_full
    level: pmd
    code: |
      pmd_t LEAF(pmd_t entry, struct vm_area_struct *area) { pmd_t was = pmdp_huge_get_and_clear_full(area, 0, &entry, 0); return pmd_val(entry) ? __pmd(0) : was; }
    when: given_single
    gives: new.present == given.present
    changes: valid
  - at: law
    about: pudp_huge_get_and_clear_full
    level: pud
    code: |
      pud_t LEAF(pud_t entry, struct vm_area_struct *area) { pud_t was = pudp_huge_get_and_clear_full(area, 0, &entry, 0); return pud_val(entry) ? __pud(0) : was; }
    when: given_single
    gives: new.present == given.present
    changes: valid
  - at: law
    about: pxx_set_huge
    code: |
      pxx_t LEAF(void) { pxx_t entry = __pxx(0); pxx_set_huge(&entry, 0, PAGE_KERNEL); return entry; }
    gives: new.empty || new.leaf
  - at: law
    about: pxx_clear_huge
    code: |
      pxx_t LEAF(pxx_t entry) { pxx_clear_huge(&entry); return IS_ENABLED(CONFIG_HAVE_ARCH_HUGE_VMAP) ? entry : __pxx(0); }
    when: legal_page && given.valid
    gives: new.empty
  - at: law
    about: ptep_clear
    code: |
      pte_t LEAF(pte_t entry, struct mm_struct *mm) { ptep_clear(mm, 0, &entry); return entry; }
    when: given_single
    gives: new.empty

  # hugetlb has its own names for them.
  - {at: law, about: huge_pte_mkdirty, when: legal_page, gives: new.dirty, changes: [dirty, soft_dirty]}
  - {at: law, about: huge_pte_mkwrite, when: legal_page && given_readable, gives: new.write, changes: write}
  - {at: law, about: huge_pte_wrprotect, when: legal_page, gives: "!new.write", changes: write}
  - {at: law, about: huge_pte_mkuffd_wp, when: legal_page, gives: new.uffd_wp, changes: [uffd_wp, write]}
  - {at: law, about: huge_pte_clear_uffd_wp, when: legal_page, gives: "!new.uffd_wp", changes: uffd_wp}
  - at: law
    about: huge_ptep_set_wrprotect
    code: |
      pte_t LEAF(pte_t entry, struct mm_struct *mm) { huge_ptep_set_wrprotect(mm, 0, &entry); return entry; }
    when: legal_page && given_single
    gives: "!new.write"
    changes: write
  - at: law
    about: [huge_ptep_set_access_flags, ptep_set_access_flags]
    code: |
      pte_t LEAF(pte_t entry, struct vm_area_struct *area) {
        huge_ptep_set_access_flags(area, 0, &entry, pte_mkyoung(pte_mkdirty(entry)), 1);
        return entry;
      }
    when: legal_page && given_single && given.valid
    gives: new.young && new.dirty
    changes: [young, dirty, soft_dirty]
  # The bit that makes an entry huge is one of the cache type, or of its kind, at the lowest level.
  - at: law
    about: arch_make_huge_pte
    code: pte_t LEAF(pte_t entry) { return arch_make_huge_pte(entry, PMD_SHIFT, 0); }
    when: legal_page && given.valid
    gives: new.present
    changes: cache_type
  - at: law
    about: huge_ptep_get_and_clear
    code: |
      pte_t LEAF(pte_t entry, pte_t other, struct mm_struct *mm) {
        pte_t range[16] = {entry, other};
        return huge_ptep_get_and_clear(mm, 0, range, 16 * PAGE_SIZE);
      }
    when: given.swap
    gives: new.swap
    changes: valid

  # The tests that no property stands for.
  - at: contract
    about: pxx_same
    code: |
      u64 LEAF(pxx_t entry) { return !pxx_same(entry, entry) || !pxx_same(entry, __pxx(0)) != (pxx_val(entry) != 0); }
    message: pxx_same() does not compare the whole entry
  - at: contract
    about: pxx_bad
    code: u64 LEAF(pxx_t entry) { return pxx_present(entry) && pxx_leaf(entry) && !pxx_bad(entry); }
    message: pxx_bad() takes an entry that maps a page for a table
  - at: contract
    about: pxx_trans_huge
    code: u64 LEAF(pxx_t entry) { return pxx_present(entry) && pxx_trans_huge(entry) && !pxx_leaf(entry); }
    message: pxx_trans_huge() takes a table for a huge page
  - at: contract
    about: [pte_huge, arch_make_huge_pte]
    level: pte
    code: u64 LEAF(void) { return IS_ENABLED(CONFIG_HUGETLB_PAGE) && !pte_huge(arch_make_huge_pte(pte_mkhuge(pfn_pte(0, PAGE_SHARED)), PMD_SHIFT, 0)); }
    message: pte_huge() does not know what arch_make_huge_pte() gives
  - at: contract
    about: [huge_pte_write, huge_pte_dirty]
    level: pte
    code: |
      u64 LEAF(pte_t entry) { return !huge_pte_write(entry) != !pte_write(entry) || !huge_pte_dirty(entry) != !pte_dirty(entry); }
    message: huge_pte_write() or huge_pte_dirty() disagrees with the test for a small page
  - at: contract
    about: [make_readable_migration_entry, make_writable_migration_entry, is_migration_entry, is_writable_migration_entry]
    level: pte
    code: |
      u64 LEAF(unsigned long frame) {
        swp_entry_t readable = make_readable_migration_entry(frame & 0xffffff), writable = make_writable_migration_entry(frame & 0xffffff);
        return IS_ENABLED(CONFIG_MIGRATION) &&
               (!is_migration_entry(readable) || is_writable_migration_entry(readable) || swp_offset(readable) != (frame & 0xffffff) ||
                !is_migration_entry(writable) || !is_writable_migration_entry(writable) || swp_offset(writable) != (frame & 0xffffff));
      }
    message: a migration entry does not give back its kind and frame
