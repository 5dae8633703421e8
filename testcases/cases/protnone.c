/* Bit 8 of an absent entry is right or wrong by how it was spelled. */
#include <linux/mm.h>

void protnone(pte_t *p)
{
    set_pte(p, __pte(_PAGE_ACCESSED | _PAGE_PROTNONE)); /* proved */
}

void global(pte_t *p)
{
    set_pte(p, __pte(_PAGE_DIRTY | _PAGE_GLOBAL)); /* expect: nonpresent-global */
}

void page_none(pte_t *p)
{
    set_pte(p, pfn_pte(1, PAGE_NONE)); /* proved */
}

void clearing_one_clears_both(pte_t *p)
{
    set_pte(p, __pte(pte_val(*p) & ~(_PAGE_PRESENT | _PAGE_PROTNONE))); /* proved */
}

void bare_number(pte_t *p)
{
    set_pte(p, pfn_pte(1, __pgprot(0x121))); /* expect: unfiltered-global */
}
