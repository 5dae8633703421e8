/* A finding about an expression of plain numbers belongs where it is written. */
#include <linux/mm.h>

void map(pte_t *p)
{
    set_pte(p, __pte(1UL << 63 | 0x63)); /* expect: unsupported-bit */
}
