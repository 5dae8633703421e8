/* A frame's number that is known to be zero, with no flags, makes an empty entry. */
/* all flags */
#include <linux/mm.h>

unsigned long find_frame(void);

void put(pte_t *p, pte_t *q)
{
    unsigned long frame = find_frame();
    if (!frame)
        set_pte(p, pfn_pte(frame, __pgprot(0))); /* proved */
    else
        set_pte(q, pfn_pte(frame, __pgprot(0))); /* expect: l1tf-uninverted */
}
