/* Designators place a value, and what is left out is zero. */
#include <linux/mm.h>

struct layout {
    pteval_t first;

    struct {
        pteval_t flags[3];
    } inner;

    pteval_t last;
};

void map(pte_t *p)
{
    struct layout layout = {
        .first = _PAGE_PCD,
        .inner.flags[1] = __PAGE_KERNEL, /* expect: unfiltered-global */
        _PAGE_BASE,
    };
    set_pte(p, pfn_pte(1, __pgprot(layout.last)));           /* proved */
    set_pte(p, pfn_pte(1, __pgprot(layout.inner.flags[0]))); /* proved */
    set_pte(p, pfn_pte(1, __pgprot(layout.inner.flags[1]))); /* violated: unfiltered-global */
    set_pte(p, pfn_pte(1, __pgprot(layout.inner.flags[2]))); /* proved */
}
