/* Statement expressions, both conditional operators, and _Generic. */
#include <linux/mm.h>

#define FILTERED(x)                                                                                \
    ({                                                                                             \
        pteval_t value = (x);                                                                      \
        value & __default_kernel_pte_mask;                                                         \
    })
#define BY_TYPE(x) _Generic(x, int: _PAGE_BASE, long: _PAGE_BASE | _PAGE_GLOBAL)

void statement_expression(pte_t *p)
{
    set_pte(p, pfn_pte(1, __pgprot(FILTERED(__PAGE_KERNEL)))); /* proved */
}

void conditional(pte_t *p)
{
    bool pti = cpu_feature_enabled(X86_FEATURE_PTI);
    pteval_t right = pti ? _PAGE_BASE : __PAGE_KERNEL;
    pteval_t wrong = pti ? __PAGE_KERNEL : _PAGE_BASE; /* expect: unfiltered-global */
    set_pte(p, pfn_pte(1, __pgprot(right)));           /* proved */
    set_pte(p, pfn_pte(1, __pgprot(wrong)));           /* violated: unfiltered-global */
}

void without_middle(pte_t *p)
{
    pteval_t some = _PAGE_BASE, none = 0;
    set_pte(p, pfn_pte(1, __pgprot(some ?: __PAGE_KERNEL))); /* proved */
    set_pte(p, pfn_pte(1, __pgprot(none ?: __PAGE_KERNEL))); /* expect: unfiltered-global */
}

void generic(pte_t *p)
{
    set_pte(p, pfn_pte(1, __pgprot(BY_TYPE(1))));  /* proved */
    set_pte(p, pfn_pte(1, __pgprot(BY_TYPE(1L)))); /* expect: unfiltered-global */
}

void short_circuit(pte_t *p)
{
    pteval_t flags = __PAGE_KERNEL;
    (void)(!cpu_feature_enabled(X86_FEATURE_PTI) || (flags &= ~_PAGE_GLOBAL));
    set_pte(p, pfn_pte(1, __pgprot(flags))); /* proved */
}
