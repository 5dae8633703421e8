/* Neighbouring bit-fields do not disturb each other. */
#include <linux/mm.h>

struct options {
    unsigned int writable : 1, global : 1, level : 3;
};

void map(pte_t *p)
{
    struct options options = {.writable = 1, .level = 7};
    pteval_t flags = _PAGE_BASE;
    if (options.global)
        flags |= _PAGE_GLOBAL;
    set_pte(p, pfn_pte(1, __pgprot(flags))); /* proved */
    options.global = 1;
    options.level = 0;
    if (options.global)
        flags |= _PAGE_GLOBAL;               /* expect: unfiltered-global */
    set_pte(p, pfn_pte(1, __pgprot(flags))); /* violated: unfiltered-global */
}
