/* Fields of one structure are kept apart, also in copies. */
#include <linux/mm.h>

struct request {
    int pages;
    pgprot_t filtered, raw;
};

static void fill(struct request *request)
{
    request->filtered = PAGE_KERNEL;
    request->raw = __pgprot(__PAGE_KERNEL); /* expect: unfiltered-global */
}

void map(pte_t *p)
{
    struct request request, copy;
    fill(&request);
    copy = request;
    set_pte(p, pfn_pte(1, copy.filtered)); /* proved */
    set_pte(p + 1, pfn_pte(1, copy.raw));  /* violated: unfiltered-global */
}
