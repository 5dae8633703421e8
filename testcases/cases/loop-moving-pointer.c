/*
 * From the second round on, the pointer leads to the field and gives it GLOBAL. A pointer that a
 * loop moves is not followed, so the store is unknown; it must never be proved.
 */
#include <linux/mm.h>

struct holder {
    pgprotval_t flags, spare;
};

void map(pte_t *p, unsigned int n)
{
    pgprotval_t first = 0, seen = _PAGE_BASE, *at = &first;
    struct holder holder = {_PAGE_BASE, 0};
    for (unsigned int i = 0; i < n; i++) {
        *at |= _PAGE_GLOBAL;
        holder.flags |= _PAGE_PCD;
        seen = holder.flags;
        at = &holder.flags;
    }
    set_pte(p, pfn_pte(1, __pgprot(seen))); /* unknown */
}
