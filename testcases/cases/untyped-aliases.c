/* One place under two types: a field behind a plain pointer, and a copy that goes by bytes. */
#include <linux/mm.h>

#define GOOD (_PAGE_PRESENT | _PAGE_ACCESSED)
#define BAD (_PAGE_GLOBAL | _PAGE_ACCESSED | _PAGE_RW)

struct setting {
    unsigned long first, flags;
};

struct setting current_setting;
struct setting *find_setting(void);
unsigned long bad_flags(void);
void *memcpy(void *to, const void *from, unsigned long size);

static unsigned long value_at(const unsigned long *at)
{
    return *at;
}

void through_a_plain_pointer(pte_t *p)
{
    struct setting *found = find_setting();
    unsigned long bad = bad_flags();
    current_setting.flags = GOOD;
    found->flags = bad;
    set_pte(p, __pte(value_at(&current_setting.flags))); /* unknown */
}

void through_a_copy(pte_t *p)
{
    struct setting *found = find_setting();
    unsigned long bad = bad_flags(), copy;
    current_setting.flags = GOOD;
    found->flags = bad;
    memcpy(&copy, &current_setting.flags, sizeof copy);
    set_pte(p, __pte(copy)); /* unknown */
}

pteval_t plain_word;

void through_a_raw_pointer(pte_t *p, pteval_t *maybe_plain_word)
{
    unsigned long bad = bad_flags();
    *maybe_plain_word = GOOD; /* proved */
    plain_word = bad;
    set_pte(p, __pte(*maybe_plain_word)); /* unknown */
}
