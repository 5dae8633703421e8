#include <linux/mm.h>

void no_reason(pte_t *ptep)
{
    set_pte(ptep, __pte(0));               /* proved */
    /* pteflow-ignore nonpresent-global */ /* expect: bad-suppression */
}

/* pteflow-ignore nonpresent-global: mended since */ /* expect: stale-suppression */
void mended(void);
