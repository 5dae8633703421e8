#pragma once

#include <asm/huge.h>
#include <asm/modify.h>
#include <asm/swap.h>

#define PAGE_READONLY __pgprot(_PAGE_BASE | _PAGE_USER | _PAGE_NX)
#define PAGE_CODE __pgprot(_PAGE_BASE | _PAGE_USER)
#define PAGE_DATA __pgprot(_PAGE_BASE | _PAGE_USER | _PAGE_RW | _PAGE_NX)

#define pte_none(entry) (!pte_val(entry))
#define pmd_none(entry) (!pmd_val(entry))
#define pte_same(one, other) (pte_val(one) == pte_val(other))
#define pte_protnone(entry) ((pte_val(entry) & (_PAGE_PRESENT | _PAGE_PROTNONE)) == _PAGE_PROTNONE)
#define pte_mkhuge(entry) __pte(pte_val(entry) | _PAGE_PSE)
#define pte_huge(entry) (pte_val(entry) & _PAGE_PSE)
#define pmd_present(entry) (pmd_val(entry) & (_PAGE_PRESENT | _PAGE_PROTNONE | _PAGE_PSE))
#define pmd_leaf(entry) (pmd_val(entry) & _PAGE_PSE)
#define pmd_trans_huge(entry) pmd_leaf(entry)
#define pmd_bad(entry) ((pmd_val(entry) & (_PAGE_PRESENT | _PAGE_PSE)) != _PAGE_PRESENT)

PTE_MARK(_PAGE_ACCESSED, pte_young, pte_mkyoung, pte_mkold)
PTE_MARK(_PAGE_SOFT_DIRTY, pte_soft_dirty, pte_mksoft_dirty, pte_clear_soft_dirty)
PMD_MARK(_PAGE_SOFT_DIRTY, pmd_soft_dirty, pmd_mksoft_dirty, pmd_clear_soft_dirty)

static inline bool pte_write(pte_t entry)
{
    return pte_val(entry) & _PAGE_RW;
}

static inline pte_t pte_mkwrite_novma(pte_t entry)
{
    return __pte(pte_val(entry) | _PAGE_RW);
}

static inline pte_t pte_mkclean(pte_t entry)
{
    return __pte(pte_val(entry) & ~DIRTY_BITS);
}

static inline bool pte_uffd_wp(pte_t entry)
{
    return pte_val(entry) & _PAGE_UFFD_WP;
}

static inline pte_t pte_mkuffd_wp(pte_t entry)
{
    return pte_wrprotect(__pte(pte_val(entry) | _PAGE_UFFD_WP));
}

static inline pte_t pte_clear_uffd_wp(pte_t entry)
{
    return __pte(pte_val(entry) & ~_PAGE_UFFD_WP);
}

static inline pte_t arch_make_huge_pte(pte_t entry, unsigned int shift, unsigned long flags)
{
    return __pte(pte_val(entry) | _PAGE_PSE);
}
