#pragma once

#include <linux/types.h>

typedef struct {
    unsigned long pte;
} pte_t;
typedef struct {
    unsigned long pmd;
} pmd_t;
typedef struct {
    unsigned long pgprot;
} pgprot_t;

#define __pte(value) ((pte_t){value})
#define __pmd(value) ((pmd_t){value})
#define __pgprot(value) ((pgprot_t){value})
#define pte_val(entry) ((entry).pte)
#define pmd_val(entry) ((entry).pmd)
#define pgprot_val(prot) ((prot).pgprot)

#include <asm/pgtable.h>

struct mm_struct {
    int users;
};

struct vm_area_struct {
    pgprot_t vm_page_prot;
};

extern struct mm_struct init_mm;

static inline void set_pte(pte_t *ptep, pte_t entry)
{
    WRITE_ONCE(*ptep, entry);
}

static inline void set_pte_at(struct mm_struct *mm, pte_t *ptep, pte_t entry)
{
    set_pte(ptep, entry);
}

static inline pte_t change(pte_t entry, unsigned long set, unsigned long clear)
{
    return __pte((pte_val(entry) & ~clear) | set);
}

#include <linux/swapops.h>
