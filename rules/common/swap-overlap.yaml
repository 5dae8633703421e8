rule: swap-overlap
severity: error
summary: Fields and flags of a swap entry collide.
description: |
  A swap entry packs a type, an offset and a few marks into an entry that is not present. If one
  of them reaches into another, or into a bit by which pte_present() goes, a page is read back from
  the wrong place or a swapped page looks mapped.
wrong: |
  #define SWP_OFFSET_FIRST_BIT _PAGE_BIT_PROTNONE
right: |
  #define SWP_OFFSET_FIRST_BIT (_PAGE_BIT_PROTNONE + 1)
fix: give the type, the offset and each mark bits of their own, clear of those that mean present
checks:
  - at: contract
    about: [__swp_entry, swp_entry_to_pte]
    code: |
      u64 LEAF(unsigned long type, unsigned long offset) {
        pte_t entry = swp_entry_to_pte(swp_entry(type & 0x1f, offset & 0xffffff));
        return pte_present(entry) != 0;
      }
    message: a swap entry can look present
  - at: contract
    about: [__swp_entry, pte_to_swp_entry]
    code: |
      u64 LEAF(unsigned long type, unsigned long offset) {
        swp_entry_t given = swp_entry(type & 0x1f, offset & 0xffffff);
        return pte_to_swp_entry(swp_entry_to_pte(given)).val ^ given.val;
      }
    message: a swap entry does not give back its type and offset
  - at: contract
    about: [swp_entry_to_pmd, pmd_to_swp_entry]
    level: pmd
    code: |
      u64 LEAF(unsigned long type, unsigned long offset) {
        swp_entry_t given = swp_entry(type & 0x1f, offset & 0xffffff);
        pmd_t entry = swp_entry_to_pmd(given), marked = pmd_swp_mksoft_dirty(pmd_swp_mkuffd_wp(entry));
        return IS_ENABLED(CONFIG_ARCH_ENABLE_THP_MIGRATION) && !pmd_none(entry) &&
               (pmd_present(marked) || pmd_to_swp_entry(marked).val != given.val);
      }
    message: a huge swap entry can look present, or does not give back its type and offset
  - at: contract
    about: [_PAGE_SWP_EXCLUSIVE, PTE_SWP_EXCLUSIVE, pte_swp_mkexclusive]
    code: |
      u64 LEAF(unsigned long type, unsigned long offset) {
        swp_entry_t given = swp_entry(type & 0x1f, offset & 0xffffff);
        pte_t plain = swp_entry_to_pte(given), marked = pte_swp_mkexclusive(plain);
        bool clash = pte_swp_exclusive(plain) || pte_present(marked) || pte_swp_soft_dirty(marked) || pte_swp_uffd_wp(marked) ||
                     pte_val(pte_swp_clear_exclusive(marked)) != pte_val(plain);
        return clash ? pte_val(pte_swp_mkexclusive(__pte(0))) : 0;
      }
    message: the exclusive mark of a swap entry shares a bit with something else
  - at: contract
    about: [_PAGE_SWP_SOFT_DIRTY, pte_swp_mksoft_dirty]
    code: |
      u64 LEAF(unsigned long type, unsigned long offset) {
        pte_t plain = swp_entry_to_pte(swp_entry(type & 0x1f, offset & 0xffffff)), marked = pte_swp_mksoft_dirty(plain);
        bool clash = pte_swp_soft_dirty(plain) || pte_present(marked) || pte_swp_uffd_wp(marked);
        return clash ? pte_val(pte_swp_mksoft_dirty(__pte(0))) : 0;
      }
    message: the soft-dirty mark of a swap entry shares a bit with something else
  - at: contract
    about: [_PAGE_SWP_UFFD_WP, PTE_SWP_UFFD_WP, pte_swp_mkuffd_wp]
    code: |
      u64 LEAF(unsigned long type, unsigned long offset) {
        pte_t plain = swp_entry_to_pte(swp_entry(type & 0x1f, offset & 0xffffff)), marked = pte_swp_mkuffd_wp(plain);
        return pte_swp_uffd_wp(plain) || pte_present(marked) ? pte_val(pte_swp_mkuffd_wp(__pte(0))) : 0;
      }
    message: the userfaultfd mark of a swap entry shares a bit with something else
