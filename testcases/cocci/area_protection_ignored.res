return remap_pfn_range(area, start, pfn, 4096, area->vm_page_prot);
