#include <linux/mm.h>

struct window {
    struct page **pages;
    pgprot_t window_prot;
};

void *window_map(struct window *window);
