#include <linux/init.h>
#include <linux/mm.h>

void __init setup_arch(void)
{
    probe_nx();
    init_mem_mapping();
}

void __init x86_64_start_kernel(void)
{
    start_kernel();
}
