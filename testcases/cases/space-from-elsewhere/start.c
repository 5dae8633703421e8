#include <linux/mm.h>

void map_code(struct mm_struct *mm);

void start(void)
{
    map_code(&init_mm);
}
