/* A finding about an expression of plain numbers belongs where it is written. */
/* known fault: it is placed in native_make_pte(), where the number first gets a flag type */
#include <linux/mm.h>

void map(pte_t *p)
{
    set_pte(p, __pte(1UL << 63 | 0x63)); /* expect: unsupported-bit */
}
