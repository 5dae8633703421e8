/* A write through a bare pointer may meet a field whose address is taken, in a branch too. */
#include <linux/mm.h>

struct request {
    unsigned long size;
    pgprot_t prot;
};

pgprot_t *prot_of(struct request *request)
{
    return &request->prot;
}

static void map(pte_t *p, struct request *request, pgprot_t *other, bool wide)
{
    request->prot = __pgprot(_PAGE_BASE);
    if (wide)
        *other = __pgprot(_PAGE_BASE | _PAGE_GLOBAL); /* expect: unfiltered-global */
    set_pte(p, pfn_pte(1, request->prot));            /* violated: unfiltered-global */
}

struct request *find(void);

void map_found(pte_t *p, bool wide)
{
    struct request *request = find();
    map(p, request, prot_of(request), wide);
}
