#pragma once

#include <asm/pgtable_types.h>

/* What the frame of an entry with these flags is XORed with. */
static inline pteval_t protnone_mask(pteval_t flags)
{
    if (flags == 0 || flags & _PAGE_PRESENT)
        return 0;
    return PTE_PFN_MASK;
}

static inline unsigned long pte_pfn(pte_t entry)
{
    return ((entry.pte ^ protnone_mask(entry.pte)) & PTE_PFN_MASK) >> PAGE_SHIFT;
}
