/* Narrow types that lose nothing. */
#include <linux/mm.h>

void halves(pte_t *p)
{
    u32 low = pte_val(*p), high = pte_val(*p) >> 32;
    set_pte(p, __pte((pteval_t)high << 32 | low)); /* proved */
}

bool low_bits(pte_t *p)
{
    u32 flags = pte_val(*p);
    return flags & (_PAGE_PRESENT | _PAGE_RW);
}

void wide_complement(pte_t *p)
{
    u32 clear = _PAGE_PCD;
    set_pte(p, __pte(pte_val(*p) & ~(pteval_t)clear)); /* proved */
}

void signed_complement(pte_t *p)
{
    int clear = _PAGE_PCD;
    set_pte(p, __pte(pte_val(*p) & ~clear)); /* proved */
}

bool truth_values(pte_t *p, bool writable, bool no_execute)
{
    writable &= !!(pte_val(*p) & _PAGE_RW);
    no_execute |= pte_val(*p) & _PAGE_NX;
    return writable && no_execute;
}

bool bit_0(pte_t *p, bool present)
{
    present &= pte_val(*p) & _PAGE_PRESENT;
    return present;
}

u8 permission_byte(bool checked, u8 writable)
{
    u8 faults = checked ? ~writable : 0;
    return faults;
}
