/* A narrow result is followed into a caller that stores nothing. */
#include <linux/mm.h>

static u32 flags_of(pte_t entry)
{
    return pte_val(entry) & ~PTE_PFN_MASK; /* expect: flag-truncated */
}

bool is_data(pte_t *p)
{
    return flags_of(*p) & _PAGE_NX;
}
