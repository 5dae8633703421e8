/* What an entry knows of its page must follow when it is rebuilt. */
/* all flags */
#include <linux/mm.h>

static inline pte_t swapped(void)
{
    return swp_entry_to_pte(swp_entry(1, 5));
}

void unmap(struct vm_area_struct *area, pte_t *p, struct page *page)
{
    pte_t old = ptep_get_and_clear(area->vm_mm, 0, p), entry = swapped();
    if (pte_dirty(old))
        folio_mark_dirty(page);
    if (pte_soft_dirty(old))
        entry = pte_swp_mksoft_dirty(entry);
    if (pte_uffd_wp(old))
        entry = pte_swp_mkuffd_wp(entry);
    set_pte_at(area->vm_mm, 0, p, entry); /* proved */
}

void unmap_without_soft_dirty(struct vm_area_struct *area, pte_t *p, struct page *page)
{
    pte_t old = *p, entry = swapped();
    if (pte_dirty(old))
        folio_mark_dirty(page);
    if (pte_uffd_wp(old))
        entry = pte_swp_mkuffd_wp(entry);
    set_pte_at(area->vm_mm, 0, p, entry); /* expect: mark-lost */
}

void unmap_without_dirty(struct vm_area_struct *area, pte_t *p)
{
    pte_t old = *p, entry = swapped();
    if (pte_soft_dirty(old))
        entry = pte_swp_mksoft_dirty(entry);
    if (pte_uffd_wp(old))
        entry = pte_swp_mkuffd_wp(entry);
    set_pte_at(area->vm_mm, 0, p, entry); /* expect: mark-lost */
}

static inline pte_t migrating(pte_t old, struct page *page)
{
    pte_t entry = swp_entry_to_pte(make_readable_migration_entry(5));
    if (pte_dirty(old))
        folio_mark_dirty(page);
    if (pte_soft_dirty(old))
        entry = pte_swp_mksoft_dirty(entry);
    return pte_uffd_wp(old) ? pte_swp_mkuffd_wp(entry) : entry;
}

void migrate(struct vm_area_struct *area, pte_t *p, struct page *page)
{
    pte_t old = *p;
    if (pte_young(old))
        folio_mark_accessed(page);
    set_pte_at(area->vm_mm, 0, p, migrating(old, page)); /* proved */
}

void migrate_without_young(struct vm_area_struct *area, pte_t *p, struct page *page)
{
    pte_t old = ptep_get_and_clear(area->vm_mm, 0, p);
    set_pte_at(area->vm_mm, 0, p, migrating(old, page)); /* expect: mark-lost */
}

void map_again_without_userfaultfd(struct vm_area_struct *area, pte_t *p)
{
    pte_t old = *p, entry = pfn_pte(5, area->vm_page_prot);
    if (pte_swp_soft_dirty(old))
        entry = pte_mksoft_dirty(entry);
    set_pte_at(area->vm_mm, 0, p, entry); /* expect: mark-lost */
}

void map_again_cleared_on_purpose(struct vm_area_struct *area, pte_t *p)
{
    pte_t old = *p, entry = pte_clear_uffd_wp(pfn_pte(5, area->vm_page_prot));
    if (pte_swp_soft_dirty(old))
        entry = pte_mksoft_dirty(entry);
    set_pte_at(area->vm_mm, 0, p, entry); /* proved */
}

void remake_swap_entry(struct vm_area_struct *area, pte_t *p)
{
    pte_t old = *p;
    swp_entry_t place = pte_to_swp_entry(old);
    if (pte_present(old) || !is_writable_migration_entry(place))
        return;
    pte_t entry = swp_entry_to_pte(make_readable_migration_entry(5));
    set_pte_at(area->vm_mm, 0, p, entry); /* expect: mark-lost */
}

static inline pte_t with_marks(pte_t entry, pte_t old)
{
    if (pte_soft_dirty(old))
        entry = pte_mksoft_dirty(entry);
    return pte_uffd_wp(old) ? pte_mkuffd_wp(entry) : entry;
}

void same_page_made_clean(struct vm_area_struct *area, pte_t *p)
{
    pte_t old = *p, entry = with_marks(pfn_pte(pte_pfn(old), area->vm_page_prot), old);
    if (pte_young(old))
        set_pte_at(area->vm_mm, 0, p, entry); /* expect: mark-lost */
}

void copy_made_clean(struct vm_area_struct *area, pte_t *p, struct page *copy)
{
    pte_t old = *p, entry = with_marks(pfn_pte(5, area->vm_page_prot), old);
    folio_add_new_anon_rmap(copy);
    if (pte_young(old))
        set_pte_at(area->vm_mm, 0, p, entry); /* expect: mark-lost */
}

void drop_page_of_file(struct vm_area_struct *area, pte_t *p)
{
    struct page *page = filemap_lock_folio(0);
    pte_t old = *p;
    if (!pte_present(old) || vm_normal_page(area, 0, old) != page) /* expect: mark-lost */
        return;
    ptep_clear(area->vm_mm, 0, p);
    folio_remove_rmap_pte(page);
}

void marks_copied_as_bits(struct vm_area_struct *area, pte_t *p)
{
    pteval_t marks =
        pte_val(ptep_get_and_clear(area->vm_mm, 0, p)) & (_PAGE_SOFT_DIRTY | _PAGE_UFFD_WP);
    pte_t entry = __pte(pte_val(pfn_pte(5, area->vm_page_prot)) | marks);
    set_pte_at(area->vm_mm, 0, p, entry); /* proved */
}
