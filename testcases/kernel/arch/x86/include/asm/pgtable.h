#pragma once

#include <asm/pgtable_types.h>

static inline pte_t native_make_pte(pteval_t value)
{
    return (pte_t){value};
}

static inline pmd_t native_make_pmd(pmdval_t value)
{
    return (pmd_t){value};
}

#define __pte(value) native_make_pte(value)
#define __pmd(value) native_make_pmd(value)
#define pte_val(entry) ((entry).pte)
#define pmd_val(entry) ((entry).pmd)

static inline void set_pte(pte_t *ptep, pte_t entry)
{
    WRITE_ONCE(*ptep, entry);
}

static inline void set_pmd(pmd_t *pmdp, pmd_t entry)
{
    WRITE_ONCE(*pmdp, entry);
}

static inline pgprotval_t supported_flags(pgprot_t prot)
{
    pgprotval_t flags = pgprot_val(prot);
    if (flags & _PAGE_PRESENT)
        flags &= __supported_pte_mask;
    return flags;
}

#ifdef CONFIG_ALL_FLAGS
#include <asm/invert.h>
#define FRAME(pfn, prot) ((pfn) << PAGE_SHIFT ^ protnone_mask(pgprot_val(prot)))
#else
#define FRAME(pfn, prot) ((pfn) << PAGE_SHIFT)
#endif

static inline pte_t pfn_pte(unsigned long pfn, pgprot_t prot)
{
    return __pte((FRAME(pfn, prot) & PTE_PFN_MASK) | supported_flags(prot));
}

static inline pmd_t pfn_pmd(unsigned long pfn, pgprot_t prot)
{
    return __pmd((FRAME(pfn, prot) & PTE_PFN_MASK) | supported_flags(prot));
}
