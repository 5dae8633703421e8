#include <linux/mm.h>

struct change {
    pgprot_t set, clear;
};

static void change_entry(pte_t *ptep, const struct change *change)
{
    pteval_t value = pte_val(*ptep);
    value &= ~pgprot_val(change->clear);
    value |= pgprot_val(change->set) & __supported_pte_mask;
    if (!(value & _PAGE_PRESENT))
        value &= ~_PAGE_GLOBAL;
#ifdef CONFIG_ALL_FLAGS
    value = pte_val(pte_mksaveddirty(pfn_pte(pte_pfn(*ptep), __pgprot(value & ~PTE_PFN_MASK))));
#endif
    set_pte(ptep, __pte(value));
}

static void change_range(unsigned long start, unsigned long end, pteval_t set, pteval_t clear)
{
    struct change change = {__pgprot(set), __pgprot(clear)};
    for (; start < end; start += PAGE_SIZE)
        change_entry(lookup_address(start), &change);
}

void set_memory_ro(unsigned long start, unsigned long end)
{
    change_range(start, end, 0, _PAGE_RW);
}

void set_memory_np(unsigned long start, unsigned long end)
{
    change_range(start, end, 0, _PAGE_PRESENT);
}

void set_memory_global(unsigned long start, unsigned long end)
{
    change_range(start, end, _PAGE_GLOBAL, 0);
}

void set_memory_nonglobal(unsigned long start, unsigned long end)
{
    change_range(start, end, 0, _PAGE_GLOBAL);
}
