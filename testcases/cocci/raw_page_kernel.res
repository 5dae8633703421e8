#define DEVICE_PROT __pgprot(__PAGE_KERNEL_NOCACHE & __default_kernel_pte_mask)
return vmap(pages, 1, VM_MAP, PAGE_KERNEL);
pteval_t value = frame | (__PAGE_KERNEL_RO & __default_kernel_pte_mask);
return __pgprot((__PAGE_KERNEL & __default_kernel_pte_mask) & __supported_pte_mask);
