/* Whoever waits for a write fault must get it. */
/* all flags */
#include <linux/mm.h>

void past_userfaultfd(struct vm_area_struct *area, pte_t *p)
{
    pte_t entry = *p;
    if (pte_present(entry) && pte_soft_dirty(entry))
        set_pte_at(area->vm_mm, 0, p, pte_mkwrite_novma(entry)); /* expect: write-unguarded */
}

void past_soft_dirty(struct vm_area_struct *area, pte_t *p)
{
    pte_t entry = *p;
    if (pte_present(entry) && !pte_uffd_wp(entry))
        set_pte_at(area->vm_mm, 0, p, pte_mkwrite_novma(entry)); /* expect: write-unguarded */
}

static bool may_write(struct vm_area_struct *area, pte_t entry)
{
    if (area->vm_flags & VM_UFFD_WP && pte_uffd_wp(entry))
        return false;
    return area->vm_flags & VM_SOFTDIRTY || pte_soft_dirty(entry);
}

void guarded(struct vm_area_struct *area, pte_t *p)
{
    pte_t entry = *p;
    if (pte_present(entry) && may_write(area, entry))
        set_pte_at(area->vm_mm, 0, p, pte_mkwrite_novma(entry)); /* proved */
}

void write_fault(struct vm_area_struct *area, pte_t *p)
{
    pte_t entry = *p;
    if (pte_present(entry))
        set_pte_at(area->vm_mm, 0, p, pte_mkdirty(pte_mkwrite_novma(entry))); /* proved */
}

void dirtied_by_any_access(struct vm_area_struct *area, pte_t *p)
{
    pte_t entry = pte_mkyoung(*p);
    if (pte_present(entry))
        set_pte_at(area->vm_mm, 0, p, pte_mkdirty(entry)); /* expect: write-unguarded */
}

void dirtied_by_a_write(struct vm_area_struct *area, pte_t *p, bool writes)
{
    pte_t entry = pte_mkyoung(*p);
    if (pte_present(entry))
        set_pte_at(area->vm_mm, 0, p, writes ? pte_mkdirty(entry) : entry); /* proved */
}

void dirtied_by_a_move(struct vm_area_struct *area, pte_t *from, pte_t *to, struct page *page)
{
    pte_t entry = pte_mksoft_dirty(pfn_pte(pte_young(*from), area->vm_page_prot));
    folio_move_anon_rmap(page);
    set_pte_at(area->vm_mm, 0, to, pte_mkdirty(entry)); /* expect: write-unguarded */
}

void driver_ignores_its_area(struct vm_area_struct *area, pte_t *p)
{
    set_pte_at(area->vm_mm, 0, p, pfn_pte(5, PAGE_SHARED)); /* expect: write-unguarded */
}

void driver_refuses_readers(struct vm_area_struct *area, pte_t *p)
{
    if (area->vm_flags & VM_WRITE)
        set_pte_at(area->vm_mm, 0, p, pfn_pte(5, PAGE_SHARED)); /* proved */
}

void driver_follows_its_area(struct vm_area_struct *area, pte_t *p)
{
    set_pte_at(area->vm_mm, 0, p, pfn_pte(5, area->vm_page_prot)); /* proved */
}

void driver_sets_the_protection(struct vm_area_struct *area, pte_t *p)
{
    area->vm_page_prot = PAGE_SHARED;                              /* proved */
    set_pte_at(area->vm_mm, 0, p, pfn_pte(5, area->vm_page_prot)); /* proved */
}
