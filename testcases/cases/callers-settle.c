/* What only the callers know: the address space, a switch, and whether a sum is an address. */
#include <linux/mm.h>

#define GOOD (_PAGE_PRESENT | _PAGE_ACCESSED)
#define BAD (_PAGE_GLOBAL | _PAGE_ACCESSED | _PAGE_RW)

static void map_kernel(struct mm_struct *mm, pte_t *p)
{
    set_pte_at(mm, 0, p, pfn_pte(1, PAGE_KERNEL)); /* proved */
}

static void map_code(struct mm_struct *mm, pte_t *p)
{
    set_pte_at(mm, 0, p, pfn_pte(1, __pgprot(_KERNPG_TABLE))); /* expect: write-exec */
}

static void never_bad(pte_t *p, bool bad)
{
    set_pte(p, __pte(bad ? BAD : GOOD)); /* proved */
}

static void once_bad(pte_t *p, bool bad)
{
    set_pte(p, __pte(bad ? BAD : GOOD)); /* expect: nonpresent-global */
}

static void sum(pte_t *p, unsigned long address, unsigned long extra)
{
    set_pte(p, __pte((address + extra) | _PAGE_ACCESSED)); /* violated: nonpresent-global */
}

void callers(pte_t *p)
{
    map_kernel(&init_mm, p);
    map_code(&init_mm, p);
    never_bad(p, false);
    once_bad(p, false);
    once_bad(p, true);
    sum(p, 0x1000, _PAGE_GLOBAL); /* expect: nonpresent-global */
}

void uncalled(pte_t *p, bool bad)
{
    set_pte(p, __pte(bad ? BAD : GOOD)); /* expect: nonpresent-global */
}

static void count_down(pte_t *p, int level)
{
    if (level)
        count_down(p, level - 1);
    else
        set_pte(p, __pte(BAD)); /* expect: nonpresent-global */
}

void past_the_depth_of_recursion(pte_t *p)
{
    count_down(p, 5);
}
