#include <linux/vmalloc.h>
#include <window.h>

void *window_map(struct window *window)
{
    return vmap(window->pages, 1, VM_MAP, window->window_prot);
}
