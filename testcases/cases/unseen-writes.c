/* Flags change in calls that are too large to be entered unasked, and that do not name them. */
#include <linux/mm.h>

bool again(void);
void *memcpy(void *to, const void *from, unsigned long size);

#define TWICE(code) code code
#define MUCH TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(again();))))))))
#define PLAIN __pgprot(_PAGE_BASE)

struct assigned {
    unsigned long size;
    pgprot_t prot;
};

static void assign(struct assigned *to, struct assigned *from)
{
    MUCH *to = *from;
}

void by_assignment(pte_t *p, struct assigned *from)
{
    struct assigned own = {1, PLAIN};
    assign(&own, from);
    set_pte(p, pfn_pte(1, own.prot)); /* unknown */
}

struct copied {
    unsigned long size;
    pgprot_t prot;
};

static void copy(struct copied *to, void *from)
{
    MUCH memcpy(to, from, sizeof *to);
}

void by_memcpy(pte_t *p, void *from)
{
    struct copied own = {1, PLAIN};
    copy(&own, from);
    set_pte(p, pfn_pte(1, own.prot)); /* unknown */
}

union either {
    pgprot_t prot;
    unsigned long number;
};

static void set_number(union either *either, unsigned long number)
{
    MUCH either->number = number;
}

void by_a_union(pte_t *p, unsigned long number)
{
    union either own = {PLAIN};
    set_number(&own, number);
    set_pte(p, pfn_pte(1, own.prot)); /* unknown */
}

static pgprot_t shared;
pgprot_t elsewhere(void);

static void change_shared(void)
{
    shared = elsewhere();
}

void (*hook)(void) = change_shared;

struct operations {
    void (*change)(void);
} operations = {change_shared};

void by_pointers_to_functions(pte_t *p, struct operations *through)
{
    shared = PLAIN;
    hook();
    set_pte(p, pfn_pte(1, shared)); /* unknown */
    shared = PLAIN;
    through->change();
    set_pte(p + 1, pfn_pte(1, shared)); /* unknown */
}

static pgprot_t pointed_to, *kept;

static void change(pgprot_t *prot)
{
    MUCH *prot = elsewhere();
}

static void change_pointed_to(void)
{
    change(&pointed_to);
}

void by_a_variables_address(pte_t *p)
{
    pointed_to = PLAIN;
    change_pointed_to();
    set_pte(p, pfn_pte(1, pointed_to)); /* unknown */
}

static void change_kept(void)
{
    change(kept);
}

void by_a_kept_address(pte_t *p)
{
    pgprot_t own = PLAIN;
    kept = &own;
    change_kept();
    set_pte(p, pfn_pte(1, own)); /* unknown */
}

struct holder {
    pgprot_t *prot;
};

static void change_held(const struct holder *holder)
{
    change(holder->prot);
}

void by_a_constant_holder(pte_t *p)
{
    pgprot_t own = PLAIN;
    struct holder holder = {&own};
    change_held(&holder);
    set_pte(p, pfn_pte(1, own)); /* unknown */
}

void by_assembly(pte_t *p)
{
    pgprot_t own = PLAIN;
    __asm__("" : : "r"(&own) : "memory");
    set_pte(p, pfn_pte(1, own)); /* unknown */
}

struct aliased {
    pgprot_t prot;
};

static void both(pte_t *p, struct aliased *record, pgprot_t *bare)
{
    record->prot = PLAIN;
    *bare = elsewhere();
    set_pte(p, pfn_pte(1, record->prot)); /* unknown */
}

void by_an_alias(pte_t *p, struct aliased *record)
{
    both(p, record, &record->prot);
}

void by_atomic_builtin(pte_t *p, pte_t *q)
{
    pteval_t stored = _PAGE_BASE, exchanged = _PAGE_BASE, other = _PAGE_GLOBAL;
    __atomic_store_n(&stored, _PAGE_GLOBAL, __ATOMIC_RELAXED);
    set_pte(p, __pte(stored)); /* unknown */
    __atomic_exchange(&exchanged, &other, &other, __ATOMIC_RELAXED);
    set_pte(q, __pte(exchanged)); /* unknown */
}
