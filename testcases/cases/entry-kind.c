/* A swap entry has accessors of its own. */
/* all flags */
#include <linux/mm.h>

pte_t made_as_swap_entry(swp_entry_t place)
{
    return pte_mkuffd_wp(swp_entry_to_pte(place)); /* expect: entry-kind */
}

bool tested_to_be_swapped(pte_t *p)
{
    pte_t entry = *p;
    return !pte_present(entry) && !pte_none(entry) && pte_dirty(entry); /* expect: entry-kind */
}

bool tested_to_be_present(pte_t *p)
{
    pte_t entry = *p;
    return pte_present(entry) && pte_swp_soft_dirty(entry); /* expect: entry-kind */
}

int in_both_formats(pte_t *p)
{
    pte_t entry = *p;
    int written = pte_dirty(entry); /* expect: entry-kind */
    return written + pte_swp_uffd_wp(entry);
}

unsigned long after_the_swap_branch(pte_t *p)
{
    pte_t entry = *p;
    unsigned long place = 1;
    if (pte_none(entry))
        return 0;
    if (!pte_present(entry))
        place = pte_to_swp_entry(entry).val;
    return place ? pte_young(entry) : 0; /* expect: entry-kind */
}

bool just_locked(struct mm_struct *mm)
{
    pte_t entry = *pte_offset_map_lock(mm, 0);
    return !pte_none(entry) && pte_young(entry); /* expect: entry-kind */
}

bool each_in_its_format(struct mm_struct *mm)
{
    pte_t entry = *pte_offset_map_lock(mm, 0);
    return pte_present(entry) ? pte_soft_dirty(entry) : pte_swp_soft_dirty(entry);
}

bool perhaps_tested_by_the_caller(pte_t *p)
{
    return pte_dirty(*p);
}

bool is_mapped(pte_t entry);

bool perhaps_tested_by_a_callee(struct mm_struct *mm)
{
    pte_t entry = *pte_offset_map_lock(mm, 0);
    return is_mapped(entry) && pte_young(entry);
}

bool must_fault(pte_t *p);

bool perhaps_tested_through_its_address(struct mm_struct *mm)
{
    pte_t *p = pte_offset_map_lock(mm, 0), entry = *p;
    return !must_fault(p) && pte_young(entry);
}

bool is_on_device(struct page *page);

int told_apart_by_something_else(pte_t *p, struct page *page)
{
    pte_t entry = *p;
    int marks = is_on_device(page) ? pte_swp_uffd_wp(entry) : 0;
    return is_on_device(page) ? marks : pte_uffd_wp(entry);
}
