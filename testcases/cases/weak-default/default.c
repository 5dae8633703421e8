/* A weak definition gives way to one in a file that nothing else leads to. */
#include <linux/mm.h>

#define GOOD (_PAGE_PRESENT | _PAGE_ACCESSED)
#define BAD (_PAGE_GLOBAL | _PAGE_ACCESSED | _PAGE_RW)

__attribute__((weak)) bool is_hidden(void)
{
    return false;
}

void map(pte_t *p)
{
    set_pte(p, __pte(is_hidden() ? BAD : GOOD)); /* expect: nonpresent-global */
}
