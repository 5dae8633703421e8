void unmap(pte_t *ptep, pte_t old, swp_entry_t place)
{
    pte_t entry = swp_entry_to_pte(place);
    if (pte_soft_dirty(old))
        entry = pte_swp_mksoft_dirty(entry);
    if (pte_uffd_wp(old))
        entry = pte_mkuffd_wp(entry); /* wrong */
    set_pte(ptep, entry);
}

void unmap_huge(pmd_t *pmdp, swp_entry_t place)
{
    pmd_t entry;
    entry = softleaf_to_pmd(place);
    set_pmd(pmdp, pmd_mksoft_dirty(entry)); /* wrong */
}

void split(pte_t *ptep, struct page *page, swp_entry_t place, bool frozen)
{
    pte_t entry;
    if (frozen)
        entry = swp_entry_to_pte(place);
    else
        entry = mk_pte(page, PAGE_READONLY);
    entry = frozen ? pte_swp_mksoft_dirty(entry) : pte_mksoft_dirty(entry);
    set_pte(ptep, entry);
}

void map_again(pte_t *ptep, struct page *page, swp_entry_t place)
{
    pte_t entry = swp_entry_to_pte(place);
    if (!pte_same(*ptep, entry))
        return;
    entry = mk_pte(page, PAGE_READONLY);
    set_pte(ptep, pte_mkdirty(entry));
}
