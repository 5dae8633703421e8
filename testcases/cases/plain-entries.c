/* An entry outside a table is a plain value, which is judged when it reaches one. */
#include <linux/mm.h>

#define GOOD (_PAGE_PRESENT | _PAGE_ACCESSED)
#define BAD (_PAGE_GLOBAL | _PAGE_ACCESSED | _PAGE_RW)

struct request {
    pte_t *at;
    pte_t entry;
};

static void apply(struct request *request)
{
    set_pte(request->at, request->entry); /* violated: nonpresent-global */
}

void in_a_record(pte_t *p)
{
    struct request request = {p, __pte(BAD)}; /* expect: nonpresent-global */
    apply(&request);
}

static void copy(pte_t *to, pte_t *from)
{
    set_pte(to, *from); /* violated: nonpresent-global */
}

void behind_a_pointer(pte_t *p)
{
    pte_t entry = __pte(BAD); /* expect: nonpresent-global */
    copy(p, &entry);
}

static void make(pte_t *result)
{
    *result = __pte(BAD);
    pte_val(*result) &= ~_PAGE_GLOBAL;
}

void as_a_result(pte_t *p)
{
    pte_t entry;
    make(&entry);
    set_pte(p, entry); /* proved */
}

static pte_t saved;

void save(void)
{
    saved = __pte(BAD); /* expect: nonpresent-global */
}

void restore(pte_t *p)
{
    set_pte(p, saved); /* violated: nonpresent-global */
}

void never_stored(struct request *request)
{
    request->entry = __pte(BAD);
}
