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
#define __swp_offset(entry) (pte_val(entry) >> SWP_OFFSET_SHIFT)

#define pte_present(entry) (pte_val(entry) & (_PAGE_PRESENT | _PAGE_PROTNONE))

#define pte_swp_soft_dirty(entry) (pte_val(entry) & _PAGE_SWP_SOFT_DIRTY)
#define pte_swp_mksoft_dirty(entry) __pte(pte_val(entry) | _PAGE_SWP_SOFT_DIRTY)
#define pte_swp_uffd_wp(entry) (pte_val(entry) & _PAGE_SWP_UFFD_WP)
#define pte_swp_mkuffd_wp(entry) __pte(pte_val(entry) | _PAGE_SWP_UFFD_WP)
#define pte_swp_exclusive(entry) (pte_val(entry) & _PAGE_SWP_EXCLUSIVE)
#define pte_swp_mkexclusive(entry) __pte(pte_val(entry) | _PAGE_SWP_EXCLUSIVE)
#define pte_swp_clear_exclusive(entry) __pte(pte_val(entry) & ~_PAGE_SWP_EXCLUSIVE)
