/* When a large page is split, its PAT bit moves from bit 12 to bit 7. */
/* all flags */
#include <linux/mm.h>

static bool is_large(pmd_t entry)
{
    return pmd_val(entry) & _PAGE_PRESENT && pmd_val(entry) & _PAGE_PSE;
}

void pse_cleared(pmd_t *large, pte_t *p)
{
    pgprot_t prot = __pgprot(pmd_flags(*large) & ~_PAGE_PSE); /* expect: pat-format */
    if (is_large(*large))
        set_pte(p, pfn_pte(1, prot)); /* violated: pat-format */
}

void converted(pmd_t *large, pte_t *p)
{
    if (is_large(*large))
        set_pte(p, pfn_pte(1, pgprot_large_2_4k(__pgprot(pmd_flags(*large))))); /* proved */
}
