#include <linux/init.h>
#include <linux/types.h>

void run_first_process(void);

void rest_init(void)
{
    run_first_process();
}

void __init start_kernel(void)
{
    setup_arch();
    pti_init();
    rest_init();
}
