/* NX lies in the upper half, and every flag but PRESENT lies above the one bit of a bool. */
#include <linux/mm.h>

struct saved {
    pteval_t flags : 12;
};

void narrow_variable(pte_t *p)
{
    u32 flags = pgprot_val(PAGE_KERNEL);     /* expect: flag-truncated */
    set_pte(p, pfn_pte(1, __pgprot(flags))); /* violated: flag-truncated */
}

static pgprot_t protection(u32 flags)
{
    return __pgprot(flags);
}

void narrow_parameter(pte_t *p)
{
    pgprot_t prot = protection(pgprot_val(PAGE_KERNEL)); /* expect: flag-truncated */
    set_pte(p, pfn_pte(1, prot));                        /* violated: flag-truncated */
}

static u32 flags_of(pte_t entry)
{
    return pte_val(entry) & ~PTE_PFN_MASK; /* expect: flag-truncated */
}

void narrow_result(pte_t *p, pte_t *q)
{
    set_pte(q, __pte(flags_of(*p))); /* violated: flag-truncated */
}

void narrow_bit_field(pte_t *p)
{
    struct saved saved;
    saved.flags = pgprot_val(PAGE_KERNEL);         /* expect: flag-truncated */
    set_pte(p, pfn_pte(1, __pgprot(saved.flags))); /* violated: flag-truncated */
}

void narrow_complement(pte_t *p)
{
    u32 clear = _PAGE_PCD;
    pteval_t value = pte_val(*p) & ~clear; /* expect: flag-truncated */
    set_pte(p, __pte(value));              /* violated: flag-truncated */
}

bool truth_value(pte_t *p, bool writable)
{
    writable &= pte_val(*p) & _PAGE_RW; /* expect: flag-truncated */
    return writable;
}

u32 one_high_flag(pte_t *p)
{
    u32 no_execute = pte_val(*p) & _PAGE_NX; /* expect: flag-truncated */
    return no_execute;
}
