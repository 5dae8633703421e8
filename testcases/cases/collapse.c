/* Small pages with equal flags become a large one. */
/* all flags */
#include <linux/mm.h>

void right(pmd_t *pmd, pte_t *table)
{
    pte_t first = *table;
    pgprot_t prot = pgprot_4k_2_large(__pgprot(pte_val(first) & ~PTE_PFN_MASK));
    for (int i = 1; i < 512; i++)
        if (!pte_present(table[i]) ||
            (pte_val(table[i]) & ~PTE_PFN_MASK) != (pte_val(first) & ~PTE_PFN_MASK))
            return;
    set_pmd(pmd, pfn_pmd(512, __pgprot(pgprot_val(prot) | _PAGE_PSE))); /* proved */
}

void unconverted(pmd_t *pmd, pte_t *table)
{
    pteval_t flags = pte_val(*table) & ~PTE_PFN_MASK;
    if (flags & _PAGE_PRESENT)
        set_pmd(pmd, pfn_pmd(512, __pgprot(flags | _PAGE_PSE))); /* expect: pat-format */
}
