/* A callback is judged with the data that travels with it. */
#include <linux/mm.h>

#define GOOD (_PAGE_PRESENT | _PAGE_ACCESSED)
#define BAD (_PAGE_GLOBAL | _PAGE_ACCESSED | _PAGE_RW)

void on_each_cpu(void (*call)(void *), void *data, int wait);
void queue(void (*call)(void *), void *data);

static void store_good(void *entry)
{
    set_pte(lookup_address(0), *(pte_t *)entry); /* proved */
}

static void store_bad(void *entry)
{
    set_pte(lookup_address(0), *(pte_t *)entry); /* violated: nonpresent-global */
}

void on_all(void)
{
    pte_t good = __pte(GOOD), bad = __pte(BAD); /* expect: nonpresent-global */
    on_each_cpu(store_good, &good, 1);
    on_each_cpu(store_bad, &bad, 1);
}

struct job {
    pgprot_t prot;
};

static void work(void *data)
{
    const struct job *job = data;
    set_pte(lookup_address(0), pfn_pte(1, job->prot)); /* violated: nonpresent-global */
}

void later(void)
{
    struct job job = {__pgprot(BAD)}; /* expect: nonpresent-global */
    queue(work, &job);
}

static void also_unseen(pte_t *p, pteval_t flags)
{
    set_pte(p, __pte(flags)); /* unknown */
}

void hand_over(void (*call)(pte_t *, pteval_t));

void directly_and_not(pte_t *p)
{
    also_unseen(p, GOOD);
    hand_over(also_unseen);
}
