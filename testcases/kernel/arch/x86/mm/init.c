#include <linux/init.h>
#include <linux/mm.h>

pteval_t __supported_pte_mask = ~0UL;
pteval_t __default_kernel_pte_mask = ~0UL;
struct mm_struct init_mm;

void __init probe_nx(void)
{
    if (!boot_cpu_has(X86_FEATURE_NX))
        __supported_pte_mask &= ~_PAGE_NX;
}

static void __init probe_global(void)
{
    if (!boot_cpu_has(X86_FEATURE_PGE))
        __supported_pte_mask &= ~_PAGE_GLOBAL;
    __default_kernel_pte_mask = __supported_pte_mask;
    if (cpu_feature_enabled(X86_FEATURE_PTI))
        __default_kernel_pte_mask &= ~_PAGE_GLOBAL;
}

void __init init_mem_mapping(void)
{
    pti_check_boottime_disable();
    probe_global();
}

void free_kernel_image_pages(unsigned long start, unsigned long end)
{
    if (cpu_feature_enabled(X86_FEATURE_PTI))
        set_memory_np(start, end);
}
