/* Every way to write an entry is a store. */
#include <linux/mm.h>

#define BOTH (_PAGE_PRESENT | _PAGE_GLOBAL)

void assignment(pte_t *p, pte_t *q)
{
    *p = __pte(pte_val(*p) & ~_PAGE_PRESENT); /* expect: nonpresent-global */
    *q = __pte(pte_val(*q) & ~BOTH);          /* proved */
}

void member(pte_t *p, pte_t *q)
{
    p->pte &= ~_PAGE_PRESENT; /* expect: nonpresent-global */
    q->pte &= ~BOTH;          /* proved */
}

void once(pte_t *p, pte_t *q)
{
    WRITE_ONCE(*p, __pte(READ_ONCE(p->pte) & ~_PAGE_PRESENT)); /* expect: nonpresent-global */
    WRITE_ONCE(*q, __pte(READ_ONCE(q->pte) & ~BOTH));          /* proved */
}

void exchange(pte_t *p, pte_t *q)
{
    xchg(&p->pte, p->pte & ~_PAGE_PRESENT); /* expect: nonpresent-global */
    xchg(&q->pte, q->pte & ~BOTH);          /* proved */
}

void compare_and_exchange(pte_t *p, pte_t *q)
{
    cmpxchg(&p->pte, p->pte, p->pte & ~_PAGE_PRESENT); /* expect: nonpresent-global */
    cmpxchg(&q->pte, q->pte, q->pte & ~BOTH);          /* proved */
}

void retry(pte_t *p)
{
    pteval_t old = READ_ONCE(p->pte);
    while (!try_cmpxchg(&p->pte, &old, old & ~_PAGE_RW)) /* proved */
        continue;
}

void bit_operations(pte_t *p, pte_t *q)
{
    clear_bit(_PAGE_BIT_PRESENT, (unsigned long *)&p->pte);     /* expect: nonpresent-global */
    test_and_clear_bit(_PAGE_BIT_RW, (unsigned long *)&q->pte); /* proved */
}

pte_t local_is_no_store(pte_t *p)
{
    pte_t copy = __pte(pte_val(*p) & ~_PAGE_PRESENT);
    return copy;
}
