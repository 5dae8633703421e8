/* A loop may make a constant from a variable's own value; following it back must still end. */
#include <linux/mm.h>

static pteval_t guard(pteval_t value)
{
    if (value & _PAGE_PRESENT)
        return value;
    return value & ~_PAGE_GLOBAL;
}

void map(pte_t *p, unsigned int n)
{
    pgprotval_t old = pte_val(*p), flags = _PAGE_PCD | _PAGE_DIRTY, saved[2] = {_PAGE_RW};
    pgprotval_t *at = &flags;
    for (unsigned int i = 0; i < n; i++) {
        flags &= _PAGE_RW;
        flags &= _PAGE_PCD;
        saved[1] = guard(old);
    }
    set_pte(p, __pte(*at)); /* proved */
}
