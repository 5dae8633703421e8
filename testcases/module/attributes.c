#include <linux/mm.h>
#include <linux/set_memory.h>

void change_attributes(unsigned long address, struct page *page);
void change_attributes(unsigned long address, struct page *page)
{
    set_memory_ro(address, 1);
    set_memory_nx(address, 1);
    set_memory_rw(address, 1);
    set_memory_x(address, 1);
    set_memory_rox(address, 1);
    set_memory_np(address, 1);
    set_memory_np_noalias(address, 1);
    set_memory_global(address, 1);
    set_memory_nonglobal(address, 1);
    set_memory_uc(address, 1);
    set_memory_wc(address, 1);
    set_memory_wb(address, 1);
    set_memory_encrypted(address, 1);
    set_memory_decrypted(address, 1);
    set_pages_ro(page, 1);
    set_pages_uc(page, 1);
    set_pages_wb(page, 1);
    set_pages_array_uc(&page, 1);
    set_pages_array_wc(&page, 1);
    set_pages_array_wb(&page, 1);
}
