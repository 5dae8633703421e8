/* Two reads of one field may see two of its writes. */
#include <linux/mm.h>

#define GOOD (_PAGE_PRESENT | _PAGE_ACCESSED)

struct area {
    pgprot_t prot;
};

struct area *find(int key);

void fill(bool present)
{
    find(0)->prot = __pgprot(present ? GOOD : _PAGE_ACCESSED);
}

void map(pte_t *p)
{
    pgprot_t one = find(1)->prot, other = find(2)->prot;
    pteval_t global = pgprot_val(one) & _PAGE_PRESENT && boot_cpu_has(X86_FEATURE_PGE)
                          ? __default_kernel_pte_mask & _PAGE_GLOBAL
                          : 0;
    set_pte(p, __pte(pgprot_val(other) | global)); /* expect: nonpresent-global */
}
