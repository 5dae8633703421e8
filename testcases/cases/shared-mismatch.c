/* Espfix is global under PTI too. */
/* in arch/x86/espfix/ */
#include <linux/mm.h>

void init_espfix_ap(pte_t *wrong, pte_t *right)
{
    set_pte(wrong, pfn_pte(1, PAGE_KERNEL_RO));             /* expect: shared-mismatch */
    set_pte(right, pfn_pte(1, __pgprot(__PAGE_KERNEL_RO))); /* proved */
}
