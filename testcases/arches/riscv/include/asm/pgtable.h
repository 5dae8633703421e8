#pragma once

#include <asm/pgtable-bits.h>

#define _PAGE_NAPOT (1UL << 63)
#define _PAGE_PFN_MASK ((1UL << 54) - (1UL << 10))
#define SWAP_TYPE_SHIFT 7

#define ANY_PAGE (_PAGE_PRESENT | _PAGE_READ | _PAGE_ACCESSED)
#define PAGE_KERNEL __pgprot(ANY_PAGE | _PAGE_WRITE | _PAGE_DIRTY | _PAGE_GLOBAL)
#define PAGE_READ __pgprot(ANY_PAGE | _PAGE_USER)
#define PAGE_NONE __pgprot(_PAGE_PROT_NONE | _PAGE_READ)

#define pfn_pte(pfn, prot) __pte((unsigned long)(pfn) << 10 | pgprot_val(prot))
#define pte_present(entry) (pte_val(entry) & (_PAGE_PRESENT | _PAGE_PROT_NONE))

#define RIGHTS (_PAGE_PRESENT | _PAGE_READ | _PAGE_WRITE | _PAGE_EXEC | _PAGE_USER | _PAGE_GLOBAL)

static inline pte_t pte_modify(pte_t entry, pgprot_t prot)
{
    return __pte((pte_val(entry) & ~RIGHTS) | pgprot_val(prot));
}

/* Assembly in a real kernel, so the model supplies its body. */
void atomic_long_and(long mask, void *word);
