/* Constant tables are read, by a known index or by any. */
#include <linux/mm.h>

static const pgprotval_t caching[] = {0, _PAGE_PWT, _PAGE_PCD, _PAGE_PWT | _PAGE_PCD};
static const pgprotval_t kinds[] = {
    _PAGE_BASE, __PAGE_KERNEL, /* expect: unfiltered-global */
};

void map(pte_t *p, unsigned int i)
{
    set_pte(p, pfn_pte(1, __pgprot(_PAGE_BASE | caching[i & 3]))); /* proved */
    set_pte(p, pfn_pte(1, __pgprot(kinds[0])));                    /* proved */
    set_pte(p, pfn_pte(1, __pgprot(kinds[i & 1])));                /* violated: unfiltered-global */
}
