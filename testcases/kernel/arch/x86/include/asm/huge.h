#pragma once

#include <asm/more_flags.h>
#include <asm/pgtable.h>

typedef unsigned long pudval_t;

typedef struct {
    pudval_t pud;
} pud_t;

#define pud_val(entry) ((entry).pud)
#define PAT_DISTANCE 5

static inline pud_t native_make_pud(pudval_t value)
{
    return (pud_t){value};
}

static inline pmdval_t pmd_flags(pmd_t entry)
{
    return pmd_val(entry) & (~PTE_PFN_MASK | _PAGE_PAT_LARGE);
}

static inline pmd_t pmd_mkinvalid(pmd_t entry)
{
    pmdval_t value = pmd_val(entry) & ~(_PAGE_PRESENT | _PAGE_PROTNONE);
    return __pmd(value ^ protnone_mask(pmd_val(entry)) ^ protnone_mask(value));
}

static inline pgprot_t pgprot_4k_2_large(pgprot_t small)
{
    pgprotval_t pat = pgprot_val(small) & _PAGE_PAT;
    return __pgprot((pgprot_val(small) & ~_PAGE_PAT) | pat << PAT_DISTANCE);
}

static inline pgprot_t pgprot_large_2_4k(pgprot_t large)
{
    pgprotval_t pat = pgprot_val(large) & _PAGE_PAT_LARGE;
    return __pgprot((pgprot_val(large) & ~(_PAGE_PSE | _PAGE_PAT_LARGE)) | pat >> PAT_DISTANCE);
}

void pmd_set_huge(pmd_t *pmdp, phys_addr_t address, pgprot_t small);
void pud_set_huge(pud_t *pudp, phys_addr_t address, pgprot_t small);
