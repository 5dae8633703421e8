/* Under PTI data is never exposed, and text only without PCID. */
#include <linux/mm.h>

void data(void)
{
    set_memory_global(0, (unsigned long)_end); /* expect: image-global */
}

void text(void)
{
    set_memory_global((unsigned long)_text, (unsigned long)_etext); /* expect: image-global */
}

void text_without_pcid(void)
{
    if (!cpu_feature_enabled(X86_FEATURE_PCID))
        set_memory_global((unsigned long)_text, (unsigned long)_etext);
}

void data_without_pti(void)
{
    if (!cpu_feature_enabled(X86_FEATURE_PTI))
        set_memory_global((unsigned long)_text, (unsigned long)_end);
}
