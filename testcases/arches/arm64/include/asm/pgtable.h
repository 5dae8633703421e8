#pragma once

#include <asm/cmpxchg.h>

typedef unsigned long pteval_t;

#define FLAG(bit) ((pteval_t)1 << (bit))
#define PTE_VALID FLAG(0)
#define PTE_TABLE_BIT FLAG(1)
#define PTE_USER FLAG(6)
#define PTE_RDONLY FLAG(7)
#define PTE_SHARED (FLAG(8) | FLAG(9))
#define PTE_AF FLAG(10)
#define PTE_NG FLAG(11)
#define PTE_GP FLAG(50)
#define PTE_WRITE FLAG(51)
#define PTE_CONT FLAG(52)
#define PTE_PXN FLAG(53)
#define PTE_UXN FLAG(54)
#define PTE_DIRTY FLAG(55)
#define PTE_SPECIAL FLAG(56)
#define PTE_DEVMAP FLAG(57)
#define PTE_PRESENT_INVALID (PTE_NG)
#define PTE_ADDR_LOW (FLAG(48) - FLAG(12))
#define SWAP_TYPE_SHIFT 6

extern bool arm64_use_ng_mappings, rodata_enabled;

#define PTE_MAYBE_NG (arm64_use_ng_mappings ? PTE_NG : 0)
#define ANY_PAGE (PTE_VALID | PTE_TABLE_BIT | PTE_AF)
#define NO_EXEC (PTE_PXN | PTE_UXN)
#define PAGE_KERNEL __pgprot(ANY_PAGE | PTE_MAYBE_NG | PTE_WRITE | NO_EXEC)
#define PAGE_READONLY __pgprot(ANY_PAGE | PTE_NG | PTE_USER | PTE_RDONLY | NO_EXEC)
#define PAGE_NONE __pgprot(PTE_TABLE_BIT | PTE_AF | PTE_NG | PTE_RDONLY | NO_EXEC)

#define pfn_pte(pfn, prot) __pte((phys_addr_t)(pfn) << 12 | pgprot_val(prot))
#define pte_present(entry) (pte_val(entry) & (PTE_VALID | PTE_PRESENT_INVALID))
#define cpu_wrote(entry) ((pte_val(entry) & (PTE_WRITE | PTE_RDONLY)) == PTE_WRITE)
#define pte_dirty(entry) (pte_val(entry) & PTE_DIRTY || cpu_wrote(entry))

#define RIGHTS (PTE_VALID | PTE_NG | PTE_USER | PTE_RDONLY | PTE_WRITE | PTE_GP | NO_EXEC)

static inline pte_t pte_modify(pte_t entry, pgprot_t prot)
{
    pteval_t dirty = cpu_wrote(entry) ? PTE_DIRTY : 0;
    return __pte((pte_val(entry) & ~RIGHTS) | (pgprot_val(prot) & RIGHTS) | dirty);
}
