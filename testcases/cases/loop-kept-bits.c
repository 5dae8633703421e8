/* A word in memory keeps the bits that a loop never clears, and only those. */
#include <linux/mm.h>

bool again(void);

struct job {
    unsigned options;
};

void keeps(pte_t *p)
{
    struct job job = {4};
    struct job *at = &job;
    while (again()) {
        if (!(at->options & 4))
            set_pte(p, __pte(pte_val(*p) & ~_PAGE_PRESENT));
        at->options |= 1;
    }
}

void clears_in_a_later_round(pte_t *p)
{
    struct job job = {4};
    struct job *at = &job;
    while (again()) {
        if (!(at->options & 4))
            set_pte(p, __pte(pte_val(*p) & ~_PAGE_PRESENT)); /* expect: nonpresent-global */
        if (at->options & 1)
            at->options &= ~4;
        at->options |= 1;
    }
}
