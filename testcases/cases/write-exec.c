/* A kernel page is writable or executable, never both. */
/* in arch/x86/mm/ */
#include <linux/mm.h>

#define FILTERED(flags) __pgprot((flags) & __default_kernel_pte_mask)

void wrong(pte_t *p)
{
    set_pte(p, pfn_pte(1, FILTERED(__PAGE_KERNEL_EXEC))); /* expect: write-exec */
}

void code(pte_t *p)
{
    set_pte(p, pfn_pte(1, FILTERED(__PAGE_KERNEL_RO & ~_PAGE_NX))); /* proved */
}

void cpu_without_nx(pte_t *p)
{
    if (!boot_cpu_has(X86_FEATURE_NX))
        set_pte(p, pfn_pte(1, FILTERED(__PAGE_KERNEL_EXEC))); /* proved */
}

void table(pmd_t *p)
{
    set_pmd(p, pfn_pmd(1, __pgprot(_KERNPG_TABLE))); /* proved */
}

void process(struct mm_struct *mm, pte_t *p)
{
    set_pte_at(mm, 0, p, pfn_pte(1, PAGE_SHARED)); /* proved */
}

void made_executable(pte_t *p, pte_t *q)
{
    set_pte(p, __pte(pte_val(*p) & ~_PAGE_NX));              /* expect: write-exec */
    set_pte(q, __pte(pte_val(*q) & ~(_PAGE_NX | _PAGE_RW))); /* proved */
}

/* The model lets this one add a right. */
void set_memory_x(pte_t *p)
{
    set_pte(p, __pte(pte_val(*p) & ~_PAGE_NX)); /* proved */
}

void cpa_process_alias(pte_t *p, pte_t *q)
{
    set_pte(p, __pte(pte_val(*p) & ~(_PAGE_NX | _PAGE_RW))); /* expect: write-exec */
    set_pte(q, __pte(pte_val(*q) & ~_PAGE_RW));              /* proved */
}
