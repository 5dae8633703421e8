/* The only caller has none of the vocabulary, and gives the kernel's address space. */
#include <linux/mm.h>

void map_code(struct mm_struct *mm)
{
    pte_t *p = lookup_address(0);
    set_pte_at(mm, 0, p, pfn_pte(1, __pgprot(_KERNPG_TABLE))); /* expect: write-exec */
}
