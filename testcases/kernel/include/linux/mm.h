#pragma once

#include <asm/cmpxchg.h>
#include <asm/cpufeature.h>
#include <asm/pgtable.h>

struct mm_struct {
    pgd_t *pgd;
};

struct vm_area_struct {
    struct mm_struct *vm_mm;
    pgprot_t vm_page_prot;
    unsigned long vm_flags;
};

extern struct mm_struct init_mm;
extern char _text[], _etext[], _end[], __entry_text_start[], __entry_text_end[];

void set_pte_at(struct mm_struct *mm, unsigned long address, pte_t *ptep, pte_t entry);
pte_t *lookup_address(unsigned long address);
pte_t *lookup_user_address(unsigned long address);

void set_memory_ro(unsigned long start, unsigned long end);
void set_memory_np(unsigned long start, unsigned long end);
void set_memory_global(unsigned long start, unsigned long end);
void set_memory_nonglobal(unsigned long start, unsigned long end);

/* What the rules on flags other than GLOBAL need. Most tests are shorter without it. */
#ifdef CONFIG_ALL_FLAGS
#include <linux/process.h>
#endif
