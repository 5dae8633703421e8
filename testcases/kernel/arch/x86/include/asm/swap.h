#pragma once

#include <asm/pgtable.h>

/* From the bottom: the marks, the bits that mean present, five bits of type, and the offset. */
#define _PAGE_SWP_SOFT_DIRTY _PAGE_RW
#define _PAGE_SWP_UFFD_WP _PAGE_USER
#define _PAGE_SWP_EXCLUSIVE _PAGE_PWT
#define SWP_TYPE_SHIFT (_PAGE_BIT_PROTNONE + 1)
#define SWP_OFFSET_SHIFT (SWP_TYPE_SHIFT + 5)

#define __swp_entry(type, offset) __pte((type) << SWP_TYPE_SHIFT | (offset) << SWP_OFFSET_SHIFT)
#define __swp_type(entry) (pte_val(entry) >> SWP_TYPE_SHIFT & 31)
#define __swp_offset(entry) (pte_val(entry) >> SWP_OFFSET_SHIFT & 0xffffffff)

static inline bool pte_present(pte_t entry)
{
    return pte_val(entry) & (_PAGE_PRESENT | _PAGE_PROTNONE);
}

/* Defines the test of one mark, and what sets and clears it. */
#define MARK(type, value, make, bit, test, set, clear)                                             \
    static inline bool test(type entry)                                                            \
    {                                                                                              \
        return value(entry) & (bit);                                                               \
    }                                                                                              \
    static inline type set(type entry)                                                             \
    {                                                                                              \
        return make(value(entry) | (bit));                                                         \
    }                                                                                              \
    static inline type clear(type entry)                                                           \
    {                                                                                              \
        return make(value(entry) & ~(bit));                                                        \
    }
#define PTE_MARK(...) MARK(pte_t, pte_val, __pte, __VA_ARGS__)
#define PMD_MARK(...) MARK(pmd_t, pmd_val, __pmd, __VA_ARGS__)

PTE_MARK(_PAGE_SWP_SOFT_DIRTY, pte_swp_soft_dirty, pte_swp_mksoft_dirty, pte_swp_clear_soft_dirty)
PTE_MARK(_PAGE_SWP_UFFD_WP, pte_swp_uffd_wp, pte_swp_mkuffd_wp, pte_swp_clear_uffd_wp)
PTE_MARK(_PAGE_SWP_EXCLUSIVE, pte_swp_exclusive, pte_swp_mkexclusive, pte_swp_clear_exclusive)
PMD_MARK(_PAGE_SWP_SOFT_DIRTY, pmd_swp_soft_dirty, pmd_swp_mksoft_dirty, pmd_swp_clear_soft_dirty)
PMD_MARK(_PAGE_SWP_UFFD_WP, pmd_swp_uffd_wp, pmd_swp_mkuffd_wp, pmd_swp_clear_uffd_wp)
