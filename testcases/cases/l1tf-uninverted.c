/* An entry that is neither present nor zero has its frame inverted. */
/* all flags */
#include <linux/mm.h>

#define BOTH (_PAGE_PRESENT | _PAGE_GLOBAL)

void wrong(pte_t *p)
{
    set_pte(p, __pte(pte_val(*p) & ~BOTH)); /* expect: l1tf-uninverted */
}

void rebuilt(pte_t *p)
{
    pgprot_t prot = __pgprot(pte_val(*p) & ~(PTE_PFN_MASK | BOTH));
    set_pte(p, pfn_pte(pte_pfn(*p), prot)); /* proved */
}

void modified(struct mm_struct *mm, pte_t *p)
{
    set_pte_at(mm, 0, p, pte_modify(*p, PAGE_NONE)); /* proved */
}

void inverted_by_hand(pte_t *p)
{
    if (pte_val(*p) & _PAGE_PRESENT)
        set_pte(p, __pte((pte_val(*p) & ~BOTH) ^ PTE_PFN_MASK)); /* proved */
}

void without_frame(pte_t *p, pte_t *q)
{
    set_pte(p, __pte(pte_val(*p) & ~(PTE_PFN_MASK | BOTH))); /* proved */
    set_pte(q, __pte(0));                                    /* proved */
}

void new_guard_page(pte_t *p, pte_t *q, unsigned long pfn)
{
    pteval_t frame = pfn << PAGE_SHIFT & PTE_PFN_MASK;
    set_pte(p, __pte(frame | pgprot_val(PAGE_NONE))); /* expect: l1tf-uninverted */
    set_pte(q, pfn_pte(pfn, PAGE_NONE));              /* proved */
}
