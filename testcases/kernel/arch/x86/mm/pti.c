#include <linux/init.h>
#include <linux/mm.h>

bool cpu_has_meltdown(void);

void __init pti_check_boottime_disable(void)
{
    if (cpu_has_meltdown())
        setup_force_cpu_cap(X86_FEATURE_PTI);
}

static void pti_clone_pgtable(unsigned long start, unsigned long end)
{
    for (; start < end; start += PAGE_SIZE) {
        pte_t *kernel = lookup_address(start), *user = lookup_user_address(start);
        if (!(pte_val(*kernel) & _PAGE_PRESENT))
            continue;
        if (boot_cpu_has(X86_FEATURE_PGE))
            *kernel = __pte(pte_val(*kernel) | _PAGE_GLOBAL);
        *user = *kernel;
    }
}

void pti_init(void)
{
    if (!cpu_feature_enabled(X86_FEATURE_PTI))
        return;
    set_memory_nonglobal((unsigned long)_text, (unsigned long)_end);
    pti_clone_pgtable((unsigned long)__entry_text_start, (unsigned long)__entry_text_end);
    if (!cpu_feature_enabled(X86_FEATURE_PCID))
        pti_clone_pgtable((unsigned long)_text, (unsigned long)_etext);
}
