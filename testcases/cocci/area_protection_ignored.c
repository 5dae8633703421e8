int map_buffer(struct vm_area_struct *area, unsigned long start, unsigned long pfn)
{
    return remap_pfn_range(area, start, pfn, 4096, PAGE_SHARED); /* wrong */
}

int map_as_asked(struct vm_area_struct *area, unsigned long pfn)
{
    return remap_pfn_range(area, area->vm_start, pfn, 4096, area->vm_page_prot);
}

int map_for_writers(struct vm_area_struct *area, unsigned long pfn)
{
    if (!(area->vm_flags & VM_WRITE))
        return -EPERM;
    return remap_pfn_range(area, area->vm_start, pfn, 4096, PAGE_SHARED);
}
