#pragma once

#include <asm/more_flags.h>
#include <asm/pgtable.h>

#define CACHE_BITS (_PAGE_PWT | _PAGE_PCD)
#define DIRTY_BITS (_PAGE_DIRTY | _PAGE_SAVED_DIRTY)
#define HISTORY_BITS                                                                               \
    (_PAGE_ACCESSED | DIRTY_BITS | _PAGE_SPECIAL | _PAGE_SOFT_DIRTY | _PAGE_UFFD_WP | _PAGE_ENC)
#define PTE_KEPT (PTE_PFN_MASK | HISTORY_BITS | CACHE_BITS | _PAGE_PAT)
#define PMD_KEPT (PTE_PFN_MASK | HISTORY_BITS | CACHE_BITS | _PAGE_PSE)
#define PROT_KEPT (CACHE_BITS | _PAGE_PAT | _PAGE_ENC)

#define pmd_dirty(entry) ((pmd_val(entry) & DIRTY_BITS) != 0)

static inline bool pte_dirty(pte_t entry)
{
    return pte_val(entry) & DIRTY_BITS;
}

static inline pteval_t save_dirty(pteval_t value)
{
    if (value & _PAGE_RW || !(value & _PAGE_DIRTY))
        return value;
    return (value & ~_PAGE_DIRTY) | _PAGE_SAVED_DIRTY;
}

static inline pte_t pte_mksaveddirty(pte_t entry)
{
    return __pte(save_dirty(pte_val(entry)));
}

static inline pte_t pte_wrprotect(pte_t entry)
{
    return __pte(save_dirty(pte_val(entry) & ~_PAGE_RW));
}

static inline pte_t pte_mkdirty(pte_t entry)
{
    return __pte(save_dirty(pte_val(entry) | _PAGE_DIRTY));
}

static inline pmd_t pmd_wrprotect(pmd_t entry)
{
    return __pmd(save_dirty(pmd_val(entry) & ~_PAGE_RW));
}

static inline pmd_t pmd_mkdirty(pmd_t entry)
{
    return __pmd(save_dirty(pmd_val(entry) | _PAGE_DIRTY));
}

static inline pte_t pte_mkwrite_shstk(pte_t entry)
{
    return __pte((pte_val(entry) & ~_PAGE_RW) | _PAGE_DIRTY);
}

static inline pteval_t replace_rights(pteval_t before, pteval_t kept, pgprot_t prot)
{
    pteval_t after = (before & kept) | (supported_flags(prot) & ~kept);
    return save_dirty(after ^ protnone_mask(before) ^ protnone_mask(after));
}

static inline pte_t pte_modify(pte_t entry, pgprot_t prot)
{
    return __pte(replace_rights(pte_val(entry), PTE_KEPT, prot));
}

static inline pmd_t pmd_modify(pmd_t entry, pgprot_t prot)
{
    return __pmd(replace_rights(pmd_val(entry), PMD_KEPT, prot));
}

static inline pgprot_t pgprot_modify(pgprot_t before, pgprot_t prot)
{
    return __pgprot((pgprot_val(before) & PROT_KEPT) | (pgprot_val(prot) & ~_PAGE_ENC));
}
