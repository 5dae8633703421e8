/* A large kernel page loses PSE together with PRESENT. */
/* all flags */
#include <linux/mm.h>

static pmd_t without(pmd_t entry, pmdval_t flags)
{
    return __pmd(pmd_val(entry) & ~PTE_PFN_MASK & ~flags);
}

void wrong(pmd_t *p)
{
    pmdval_t flags = pmd_flags(*p) & ~_PAGE_PAT_LARGE;
    set_pmd(p, __pmd(flags & ~(_PAGE_PRESENT | _PAGE_GLOBAL))); /* expect: nonpresent-pse */
}

void right(pmd_t *p)
{
    set_pmd(p, without(*p, _PAGE_PRESENT | _PAGE_GLOBAL | _PAGE_PSE)); /* proved */
}

void on_purpose(pmd_t *p)
{
    set_pmd(p, pmd_mkinvalid(*p)); /* proved */
}

void process(struct mm_struct *mm, pmd_t *p)
{
    *p = without(*p, _PAGE_PRESENT); /* proved */
}

void bit_7_of_a_small_page_is_pat(pte_t *p)
{
    set_pte(p, __pte(_PAGE_ACCESSED | _PAGE_PAT)); /* proved */
}
