/* A write into a table is a store, whatever its type. */
#include <linux/mm.h>

#define GOOD (_PAGE_PRESENT | _PAGE_ACCESSED)
#define BAD (_PAGE_GLOBAL | _PAGE_ACCESSED | _PAGE_RW)

void *memcpy(void *to, const void *from, unsigned long size);
void *memset(void *to, int byte, unsigned long size);
void *memset64(u64 *to, u64 value, unsigned long count);
void atomic64_andnot(u64 bits, void *word);
void fill_in_assembly(u64 *words);

void blocks(pte_t *p, pte_t *q, unsigned int count)
{
    pte_t batch[2] = {__pte(GOOD), __pte(BAD)}; /* expect: nonpresent-global */
    memcpy(p, batch, sizeof batch[0]);          /* proved */
    memcpy(p, batch, sizeof batch);             /* violated: nonpresent-global */
    memcpy(p, q, count * sizeof *q);            /* proved */
    memset(q, 0, PAGE_SIZE);                    /* proved */
    memset64((u64 *)p, BAD, count);             /* expect: nonpresent-global */
}

struct pair {
    pte_t entries[2];
};

void record(pte_t *p)
{
    struct pair pair = {{__pte(GOOD), __pte(BAD)}}; /* expect: nonpresent-global */
    *(struct pair *)p = pair;                       /* violated: nonpresent-global */
}

struct bits {
    u64 present : 1, rest : 63;
};

void in_place(pte_t *p, pte_t *q)
{
    ((struct bits *)p)->present = 0;   /* expect: nonpresent-global */
    atomic64_andnot(_PAGE_PRESENT, q); /* expect: nonpresent-global */
}

static void put(u64 *at, u64 value)
{
    *at = value; /* violated: nonpresent-global */
}

void as_numbers(pte_t *p, u64 *other)
{
    put(other, BAD);
    put((u64 *)p, BAD);         /* expect: nonpresent-global */
    fill_in_assembly((u64 *)p); /* unknown */
}

static void *untyped;

void remember(pte_t *p)
{
    untyped = p;
}

void kept_without_its_type(void)
{
    *(u64 *)untyped = BAD; /* expect: nonpresent-global */
}

static void widen(pgprot_t *prot)
{
    pgprot_val(*prot) |= _PAGE_GLOBAL; /* expect: nonpresent-global private-global */
}

void protection_by_address(struct vm_area_struct *vma)
{
    widen(&vma->vm_page_prot);
}
