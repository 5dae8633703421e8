/* A cleanup function runs on each way out of its variable's scope, and on no other. */
#include <linux/mm.h>

#define GOOD (_PAGE_PRESENT | _PAGE_ACCESSED)
#define BAD (_PAGE_GLOBAL | _PAGE_ACCESSED | _PAGE_RW)

#define SPOILING(flags) __attribute__((cleanup(spoil))) pteval_t *guard = &(flags)

static void spoil(pteval_t **flags)
{
    **flags = BAD; /* expect: nonpresent-global */
}

void at_the_end(pte_t *p)
{
    pteval_t flags = GOOD;
    {
        SPOILING(flags);
        set_pte(p, __pte(flags)); /* proved */
    }
    set_pte(p, __pte(flags)); /* violated: nonpresent-global */
}

void by_jumps(pte_t *p, int way)
{
    pteval_t flags = GOOD;
    for (;;) {
        SPOILING(flags);
        if (way)
            goto inside;
        break;
    inside:
        set_pte(p, __pte(flags)); /* proved */
        goto outside;
    }
    set_pte(p, __pte(flags)); /* violated: nonpresent-global */
    return;
outside:
    set_pte(p, __pte(flags)); /* violated: nonpresent-global */
}

static pteval_t result_comes_first(pteval_t *flags)
{
    SPOILING(*flags);
    return *flags;
}

void by_return(pte_t *p)
{
    pteval_t flags = GOOD;
    set_pte(p, __pte(result_comes_first(&flags))); /* proved */
    set_pte(p, __pte(flags));                      /* violated: nonpresent-global */
}
