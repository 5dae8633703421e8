#include <linux/mm.h>

void cea_set_pte(unsigned long address, unsigned long pfn, bool guard)
{
    pte_t entry = pfn_pte(pfn, guard ? PAGE_NONE : PAGE_KERNEL);
    if (boot_cpu_has(X86_FEATURE_PGE) && pte_val(entry) & _PAGE_PRESENT)
        pte_val(entry) |= _PAGE_GLOBAL;
    set_pte(lookup_address(address), entry);
}
