#include "bind/machines.h"
#include "results/when.h"

enum { MAX_ALTERNATIVES = 4 };

static BDD fact_holds(const MachineList *list, unsigned fact, bool value)
{
    BDD holds = bit_of(((const BoundFact *)list->facts->pdata[fact])->term, 0);
    return value ? holds : bdd_not(holds);
}

static void list_from(MachineList *list, BDD possible, unsigned fact, uint64_t combination)
{
    if (possible == bddfalse || list->count > MAX_MACHINES)
        return;
    if (fact < list->facts->len) {
        for (uint64_t value = 0; value < 2; value++)
            list_from(list, bdd_and(possible, fact_holds(list, fact, value)), fact + 1,
                      combination | value << fact);
    } else if (list->count++ < MAX_MACHINES) {
        list->combinations[list->count - 1] = combination;
    }
}

static void list_all(void *data)
{
    MachineList *list = data;
    list->count = 0;
    list_from(list, bit_of(list->exists, 0), 0, 0);
}

bool list_machines(MachineList *list, const Model *model, const Binding *binding, Term *exists,
                   GError **error)
{
    *list = (MachineList){.facts = binding->facts, .exists = exists};
    if (model->facts->len > 64 || !bits_run(list_all, list) || list->count > MAX_MACHINES)
        return fail(error, "the facts of the %s model allow more than %d kinds of machine",
                    model->arch, MAX_MACHINES);
    return list->count ||
           fail(error, "no machine meets the assumptions of the %s model in this configuration",
                model->arch);
}

static bool has(const Machines *machines, unsigned index)
{
    return has_bit(machines->words[index / 64], index % 64);
}

static void add(Machines *machines, unsigned index)
{
    machines->words[index / 64] |= UINT64_C(1) << index % 64;
}

Machines machines_having(const MachineList *list, BDD cases)
{
    BDD others = bdd_support(cases);
    for (unsigned i = 0; cases > bddtrue && i < list->facts->len; i++)
        if (fact_holds(list, i, true) > bddtrue)
            others = bdd_exist(others, bdd_support(fact_holds(list, i, true)));
    cases = cases > bddtrue ? bdd_exist(cases, others) : cases;
    Machines machines = {0};
    for (unsigned i = 0; cases != bddfalse && i < list->count; i++) {
        BDD left = cases;
        for (unsigned fact = 0; left > bddtrue && fact < list->facts->len; fact++)
            left = bdd_and(left, fact_holds(list, fact, has_bit(list->combinations[i], fact)));
        if (left != bddfalse)
            add(&machines, i);
    }
    return machines;
}

typedef struct {
    const MachineList *list;
    Term *condition;
    Machines machines;
} Question;

static void answer(void *data)
{
    Question *question = data;
    question->machines = machines_having(question->list, bit_of(question->condition, 0));
}

Machines machines_where(const MachineList *list, Term *condition)
{
    Question question = {list, condition, {{0}}};
    if (bits_run(answer, &question))
        return question.machines;
    for (unsigned i = 0; i < list->count; i++)
        add(&question.machines, i);
    return question.machines;
}

Machines machines_either(Machines a, Machines b)
{
    for (size_t i = 0; i < G_N_ELEMENTS(a.words); i++)
        a.words[i] |= b.words[i];
    return a;
}

Machines machines_both(Machines a, Machines b)
{
    for (size_t i = 0; i < G_N_ELEMENTS(a.words); i++)
        a.words[i] &= b.words[i];
    return a;
}

bool machines_any(Machines machines)
{
    return !machines_within(machines, (Machines){0});
}

bool machines_within(Machines part, Machines whole)
{
    Machines both = machines_either(part, whole);
    return memcmp(&both, &whole, sizeof whole) == 0;
}

/* Those that agree with one machine in these facts. */
static Machines alike(const MachineList *list, unsigned index, uint64_t facts)
{
    Machines machines = {0};
    for (unsigned i = 0; i < list->count; i++)
        if (!((list->combinations[i] ^ list->combinations[index]) & facts))
            add(&machines, i);
    return machines;
}

const char *machines_describe(const MachineList *list, Machines machines)
{
    const char *text = "";
    Machines told = {0};
    for (unsigned i = 0, alternatives = 0; i < list->count && alternatives < MAX_ALTERNATIVES;
         i++) {
        if (!has(&machines, i) || has(&told, i))
            continue;
        uint64_t needed = low_bits(list->facts->len);
        for (unsigned fact = list->facts->len; fact-- > 0;)
            if (machines_within(alike(list, i, needed & ~(UINT64_C(1) << fact)), machines))
                needed &= ~(UINT64_C(1) << fact);
        told = machines_either(told, alike(list, i, needed));
        const char *alternative = "";
        for (; needed; needed &= needed - 1)
            alternative = join_text(
                alternative, WHEN_AND,
                intern_printf(
                    "%s%s", has_bit(list->combinations[i], lowest_bit(needed)) ? "" : "no ",
                    ((const BoundFact *)list->facts->pdata[lowest_bit(needed)])->fact->named.name));
        text = join_text(text, WHEN_OR, alternative);
        alternatives++;
    }
    return text;
}
