/* An entry that is written in two halves is one store, of their sum. */
#include <linux/mm.h>

union halves {
    pte_t whole;
    u32 half[2];
};

#define PUT(p, from) (((u32 *)(p))[1] = (from).half[1], ((u32 *)(p))[0] = (from).half[0])

void map(pte_t *p, pte_t *q)
{
    union halves data = {pfn_pte(1, PAGE_KERNEL)};
    union halves absent = {__pte(_PAGE_GLOBAL)}; /* expect: nonpresent-global */
    if (!pte_val(*p) || !pte_val(*q))
        return;
    PUT(p, data);   /* proved */
    PUT(q, absent); /* violated: nonpresent-global */
}
