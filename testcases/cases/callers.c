/* Either caller is right; a mixture of their arguments would not be. */
#include <linux/mm.h>

static void map(pte_t *p, pteval_t present, pteval_t global)
{
    set_pte(p, __pte(_PAGE_ACCESSED | present | global)); /* proved */
}

void shown(pte_t *p)
{
    map(p, _PAGE_PRESENT, _PAGE_GLOBAL & __default_kernel_pte_mask);
}

void hidden(pte_t *p)
{
    map(p, 0, 0);
}

static void install(pte_t *p, pgprot_t prot)
{
    set_pte(p, pfn_pte(1, prot)); /* violated: unfiltered-global */
}

void right(pte_t *p)
{
    install(p, PAGE_KERNEL);
}

void wrong(pte_t *p)
{
    install(p, __pgprot(__PAGE_KERNEL)); /* expect: unfiltered-global */
}

void without_callers(pte_t *p, pgprot_t prot)
{
    set_pte(p, pfn_pte(1, prot)); /* unknown */
}
