/* A function that is too large to be entered unasked changes a field through a pointer to it. */
#include <linux/mm.h>

bool again(void);

struct request {
    unsigned long size;
    pgprot_t prot;
};

#define TWICE(code) code code

static void widen(pgprot_t *prot)
{
    TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(again();))))))))
    pgprot_val(*prot) |= _PAGE_GLOBAL; /* expect: unfiltered-global */
}

void map(pte_t *p)
{
    struct request request = {1, __pgprot(_PAGE_BASE)};
    widen(&request.prot);
    set_pte(p, pfn_pte(1, request.prot)); /* violated: unfiltered-global */
}

static void adjust(struct request *request)
{
    widen(&request->prot);
}

void map_adjusted(pte_t *p)
{
    struct request request = {1, __pgprot(_PAGE_BASE)};
    adjust(&request);
    set_pte(p, pfn_pte(1, request.prot)); /* violated: unfiltered-global */
}

struct kept {
    pgprot_t prot;
};

struct kept *find(void);

void create(struct kept *kept)
{
    kept->prot = __pgprot(_PAGE_BASE);
    widen(&kept->prot);
}

void map_kept(pte_t *p)
{
    set_pte(p, pfn_pte(1, find()->prot)); /* unknown */
}
