/* What generic code has for the entries of a process. */
#pragma once

#include <asm/accessors.h>
#include <linux/swapops.h>

#define VM_READ 1
#define VM_WRITE 2
#define VM_EXEC 4
#define VM_SHARED 8
#define VM_UFFD_WP 16
#define VM_SOFTDIRTY 32
#define PMD_SHIFT 21

#define huge_pte_write(entry) pte_write(entry)
#define huge_pte_dirty(entry) pte_dirty(entry)

struct page;

struct page *vm_normal_page(struct vm_area_struct *area, unsigned long address, pte_t entry);
pte_t *pte_offset_map_lock(struct mm_struct *mm, unsigned long address);
void folio_mark_dirty(struct page *page);
void folio_mark_accessed(struct page *page);
void folio_add_new_anon_rmap(struct page *page);
void folio_move_anon_rmap(struct page *page);
void folio_remove_rmap_pte(struct page *page);
struct page *filemap_lock_folio(unsigned long index);

static inline pgprot_t vm_get_page_prot(unsigned long flags)
{
    static const pgprot_t rows[16] = {
        [0] = PAGE_NONE,
        [VM_SHARED] = PAGE_NONE,
        [VM_READ... VM_READ | VM_WRITE] = PAGE_READONLY,
        [VM_EXEC... VM_EXEC | VM_READ | VM_WRITE] = PAGE_CODE,
        [VM_SHARED | VM_READ] = PAGE_READONLY,
        [VM_SHARED | VM_WRITE] = PAGE_DATA,
        [VM_SHARED | VM_READ | VM_WRITE] = PAGE_DATA,
        [VM_SHARED | VM_EXEC] = PAGE_CODE,
        [VM_SHARED | VM_EXEC | VM_READ] = PAGE_CODE,
        [VM_SHARED | VM_EXEC | VM_WRITE] = PAGE_SHARED,
        [VM_SHARED | VM_EXEC | VM_READ | VM_WRITE] = PAGE_SHARED,
    };
    return rows[flags & 15];
}

static inline bool vma_wants_writenotify(struct vm_area_struct *area)
{
    return area->vm_flags & VM_UFFD_WP || !(area->vm_flags & VM_SOFTDIRTY);
}

static inline void vma_set_page_prot(struct vm_area_struct *area)
{
    area->vm_page_prot =
        vm_get_page_prot(area->vm_flags & ~(vma_wants_writenotify(area) ? VM_SHARED : 0));
}

static inline void ptep_clear(struct mm_struct *mm, unsigned long address, pte_t *ptep)
{
    set_pte(ptep, __pte(0));
}

static inline pte_t ptep_get_and_clear(struct mm_struct *mm, unsigned long address, pte_t *ptep)
{
    return __pte(xchg(&ptep->pte, 0));
}

static inline pte_t huge_ptep_get_and_clear(struct mm_struct *mm, unsigned long address,
                                            pte_t *ptep, unsigned long size)
{
    pte_t first = ptep_get_and_clear(mm, address, ptep);
    bool maps_page = pte_present(first);
    for (unsigned long i = 1; i < size / PAGE_SIZE; i++) {
        pte_t next = ptep_get_and_clear(mm, address, ptep + i);
        if (maps_page && pte_soft_dirty(next))
            first = pte_mksoft_dirty(first);
    }
    return first;
}
