/* One cause is one finding, and a second cause at the same store is another. */
#include <linux/mm.h>

static pgprot_t device_protection(void)
{
    return __pgprot(__PAGE_KERNEL); /* expect: unfiltered-global */
}

void first(pte_t *p)
{
    set_pte(p, pfn_pte(1, device_protection())); /* violated: unfiltered-global */
}

void second(pte_t *p)
{
    set_pte(p, pfn_pte(2, device_protection())); /* violated: unfiltered-global */
}

void third(pte_t *p, bool read_only)
{
    pgprot_t prot = device_protection();
    if (read_only)
        prot = __pgprot(__PAGE_KERNEL_RO); /* expect: unfiltered-global */
    set_pte(p, pfn_pte(3, prot));          /* violated: unfiltered-global */
}
