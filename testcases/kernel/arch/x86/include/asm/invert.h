#pragma once

#include <asm/pgtable_types.h>

static inline bool __pte_needs_invert(pteval_t flags)
{
    return flags != 0 && !(flags & _PAGE_PRESENT);
}

/* What the frame of an entry with these flags is XORed with. */
static inline pteval_t protnone_mask(pteval_t flags)
{
    return __pte_needs_invert(flags) ? PTE_PFN_MASK : 0;
}

static inline unsigned long pte_pfn(pte_t entry)
{
    return ((entry.pte ^ protnone_mask(entry.pte)) & PTE_PFN_MASK) >> PAGE_SHIFT;
}
