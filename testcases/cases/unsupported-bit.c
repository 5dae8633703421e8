/* An entry that is made by hand passes the supported mask. */
#include <linux/mm.h>

void wrong_nx(pte_t *p)
{
    set_pte(p, __pte(_KERNPG_TABLE | _PAGE_NX)); /* expect: unsupported-bit */
}

void masked_nx(pte_t *p)
{
    set_pte(p, __pte((_KERNPG_TABLE | _PAGE_NX) & __supported_pte_mask)); /* proved */
}

void tested_nx(pte_t *p)
{
    if (boot_cpu_has(X86_FEATURE_NX))
        set_pte(p, __pte(_KERNPG_TABLE | _PAGE_NX)); /* proved */
}

void wrong_global(pte_t *p)
{
    if (!cpu_feature_enabled(X86_FEATURE_PTI))
        set_pte(p, __pte(_PAGE_BASE | _PAGE_GLOBAL)); /* expect: unsupported-bit */
}

void pcid_implies_pge(pte_t *p)
{
    if (!cpu_feature_enabled(X86_FEATURE_PTI) && boot_cpu_has(X86_FEATURE_PCID))
        set_pte(p, __pte(_PAGE_BASE | _PAGE_GLOBAL)); /* proved */
}
