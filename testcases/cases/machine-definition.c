/* Loading the definition of the CPU's features must not part them from the model's facts. */
#include <linux/mm.h>

struct cpuinfo_x86 boot_cpu_data;

void map(pte_t *p)
{
    set_pte(p, pfn_pte(1, PAGE_KERNEL)); /* proved */
}
