/* A call through a pointer enters the function that it holds. */
#include <linux/mm.h>

struct operations {
    pgprot_t (*right)(void);
    pgprot_t (*wrong)(void);
};

static pgprot_t filtered(void)
{
    return PAGE_KERNEL;
}

static pgprot_t raw(void)
{
    return __pgprot(__PAGE_KERNEL); /* expect: unfiltered-global */
}
static const struct operations operations = {.right = filtered, .wrong = raw};

void through_fields(pte_t *p)
{
    set_pte(p, pfn_pte(1, operations.right())); /* proved */
    set_pte(p, pfn_pte(1, operations.wrong())); /* violated: unfiltered-global */
}

static void with_callback(pte_t *p, pgprot_t (*get)(void))
{
    set_pte(p, pfn_pte(1, get())); /* proved */
}

void through_argument(pte_t *p)
{
    with_callback(p, filtered);
}

struct writer {
    void (*write)(void *at, unsigned long value);
};

static void write_untyped(void *at, unsigned long value)
{
    *(unsigned long *)at = value; /* unknown */
}

static const struct writer own_writer = {write_untyped};
const struct writer *current_writer = &own_writer;

void one_call_of_several(pte_t *p)
{
    current_writer = &own_writer;
    current_writer->write(p, 0);
}
