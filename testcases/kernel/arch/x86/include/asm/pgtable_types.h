#pragma once

#include <linux/types.h>

typedef unsigned long pteval_t;
typedef unsigned long pmdval_t;
typedef unsigned long pgdval_t;
typedef unsigned long pgprotval_t;

typedef struct {
    pteval_t pte;
} pte_t;

typedef struct {
    pmdval_t pmd;
} pmd_t;

typedef struct {
    pgdval_t pgd;
} pgd_t;

typedef struct pgprot {
    pgprotval_t pgprot;
} pgprot_t;

#define PAGE_SHIFT 12
#define PAGE_SIZE (1UL << PAGE_SHIFT)
#define __PHYSICAL_MASK_SHIFT 52
#define PTE_PFN_MASK 0x000ffffffffff000UL

#define _PAGE_BIT_PRESENT 0
#define _PAGE_BIT_RW 1
#define _PAGE_BIT_GLOBAL 8
#define _PAGE_BIT_PROTNONE _PAGE_BIT_GLOBAL

#define _PAGE_PRESENT ((pteval_t)1 << _PAGE_BIT_PRESENT)
#define _PAGE_RW ((pteval_t)1 << _PAGE_BIT_RW)
#define _PAGE_USER ((pteval_t)1 << 2)
#define _PAGE_PWT ((pteval_t)1 << 3)
#define _PAGE_PCD ((pteval_t)1 << 4)
#define _PAGE_ACCESSED ((pteval_t)1 << 5)
#define _PAGE_DIRTY ((pteval_t)1 << 6)
#define _PAGE_PSE ((pteval_t)1 << 7)
#define _PAGE_GLOBAL ((pteval_t)1 << _PAGE_BIT_GLOBAL)
#define _PAGE_PROTNONE ((pteval_t)1 << _PAGE_BIT_PROTNONE)
#define _PAGE_NX ((pteval_t)1 << 63)

extern pteval_t __supported_pte_mask, __default_kernel_pte_mask;

#define pgprot_val(prot) ((prot).pgprot)
#define __pgprot(value) ((pgprot_t){(value)})

#define _PAGE_BASE (_PAGE_PRESENT | _PAGE_ACCESSED)
#define _KERNPG_TABLE (_PAGE_PRESENT | _PAGE_RW | _PAGE_ACCESSED | _PAGE_DIRTY)
#define __PAGE_KERNEL_EXEC (_KERNPG_TABLE | _PAGE_GLOBAL)
#define __PAGE_KERNEL (__PAGE_KERNEL_EXEC | _PAGE_NX)
#define __PAGE_KERNEL_RO (__PAGE_KERNEL & ~(_PAGE_RW | _PAGE_DIRTY))

#define KERNEL_FILTER(flags) (__default_kernel_pte_mask & (flags))
#define PAGE_KERNEL __pgprot(KERNEL_FILTER(__PAGE_KERNEL))
#define PAGE_KERNEL_RO __pgprot(KERNEL_FILTER(__PAGE_KERNEL_RO))
#define PAGE_SHARED __pgprot(_PAGE_PRESENT | _PAGE_RW | _PAGE_USER | _PAGE_ACCESSED)
#define PAGE_NONE __pgprot(_PAGE_PROTNONE | _PAGE_ACCESSED)
