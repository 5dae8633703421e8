/* Flags change through a pointer that was put somewhere earlier. */
#include <linux/mm.h>

#define GOOD (_PAGE_PRESENT | _PAGE_ACCESSED)
#define BAD (_PAGE_GLOBAL | _PAGE_ACCESSED | _PAGE_RW)

static pgprot_t shared = {GOOD}, *alias = &shared;

void spoil_shared(void)
{
    *alias = __pgprot(BAD);
}

void by_an_initializer(pte_t *p)
{
    set_pte(p, __pte(pgprot_val(shared))); /* unknown */
}

static unsigned long *kept;

static void spoil_kept(void)
{
    *kept = BAD; /* expect: nonpresent-global */
}

void by_a_kept_local(pte_t *p)
{
    unsigned long flags = GOOD;
    kept = &flags;
    spoil_kept();
    set_pte(p, __pte(flags)); /* violated: nonpresent-global */
}

void keep(unsigned long *flags);
void elsewhere(void);

void by_unseen_code(pte_t *p)
{
    unsigned long given, own = GOOD;
    keep(&given);
    given = GOOD;
    elsewhere();
    set_pte(p, __pte(given));   /* unknown */
    set_pte(p + 1, __pte(own)); /* proved */
}

static unsigned long only_good = GOOD;

void what_any_writer_gives(pte_t *p)
{
    only_good = GOOD | _PAGE_PCD;
    elsewhere();
    set_pte(p, __pte(only_good)); /* proved */
}

unsigned long known_elsewhere;

void a_doubt_hides_no_mistake(pte_t *p)
{
    known_elsewhere = BAD; /* expect: nonpresent-global */
    elsewhere();
    set_pte(p, __pte(known_elsewhere)); /* violated: nonpresent-global */
}

static unsigned long mended;

static void mend(void)
{
    elsewhere();
    mended = GOOD;
}

void mended_by_a_call(pte_t *p)
{
    mended = BAD;
    mend();
    set_pte(p, __pte(mended)); /* proved */
}
