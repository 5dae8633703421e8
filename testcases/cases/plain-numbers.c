/* A constant that has no flag type keeps its place and its meaning through __pte(). */
#include <linux/mm.h>

void by_bit_number(pte_t *p)
{
    set_pte(p, __pte(_PAGE_DIRTY | 1UL << _PAGE_BIT_PROTNONE)); /* proved */
}

void bare_number(pte_t *p)
{
    set_pte(p, __pte(0x140)); /* expect: nonpresent-global */
}
