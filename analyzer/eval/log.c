/* Appends to the memory log. */
#include "eval/log.h"

static Memory *append(Run *run, Memory *before, Memory node)
{
    Memory *memory = ARENA_ARRAY(&run->arena, Memory, 1);
    *memory = node;
    memory->before = memory->above = before;
    memory->serial = ++run->machinery->log_length;
    memory->point = run->machinery->point;
    return memory;
}

static void touch(Run *run, const void *location)
{
    GHashTable *touched = run->machinery->touched;
    if (!footprint_bit(run, location))
        g_hash_table_insert(
            touched, (void *)location,
            GUINT_TO_POINTER(g_hash_table_size(touched) % (FOOTPRINT_BITS - 1) + 1));
}

static void hold(Term *pointer, G_GNUC_UNUSED int64_t offset, G_GNUC_UNUSED Term *condition,
                 void *data)
{
    Object *holder = data, *object = object_of(address_split(pointer, 0).base);
    if (!object || object->entity)
        return;
    if (!holder || holder->entity) {
        object->escaped = true;
        return;
    }
    Held *held = terms_alloc(sizeof *held);
    *held = (Held){object, holder->held};
    holder->held = held;
}

Memory *memory_write(Run *run, Memory *memory, const Access *access, Term *condition, Value value)
{
    touch(run, access->at.base);
    touch(run, alias_class(access));
    touch(run, other_alias_class(access));
    g_hash_table_insert(run->machinery->last_writes, place_key(access->at),
                        GUINT_TO_POINTER(run->machinery->log_length + 1));
    if (value.is_address)
        pointer_cases(value.term, 0, hold, object_of(access->at.base));
    return append(run, memory,
                  (Memory){.kind = LOG_WRITE, .condition = condition, .write = {*access, value}});
}

Memory *memory_zero(Run *run, Memory *memory, Address at, uint64_t size)
{
    touch(run, at.base);
    return append(run, memory, (Memory){.kind = LOG_ZERO, .block = {.to = at, .size = size}});
}

Memory *memory_copy(Run *run, Memory *memory, Address to, Address from, uint64_t size)
{
    touch(run, to.base);
    const Object *source = object_of(from.base);
    for (const Held *held = source ? source->held : NULL; held; held = held->next)
        hold(held->object->address, 0, NULL, object_of(to.base));
    return append(run, memory, (Memory){.kind = LOG_COPY, .block = {to, from, size}});
}

static void add_base(Term *pointer, G_GNUC_UNUSED int64_t offset, G_GNUC_UNUSED Term *condition,
                     void *bases)
{
    Term *base = address_split(pointer, 0).base;
    const Object *object = object_of(base);
    if (term_is_constant(base) || !add_unique(bases, base) || !object)
        return;
    for (const Held *held = object->held; held; held = held->next)
        add_base(held->object->address, 0, NULL, bases);
}

static void *arena_copy(Run *run, const GPtrArray *items)
{
    void **copy = ARENA_ARRAY(&run->arena, void *, items->len);
    for (unsigned i = 0; i < items->len; i++)
        copy[i] = items->pdata[i];
    return copy;
}

Memory *memory_after_call(Run *run, Memory *memory, const GPtrArray *callees,
                          const GPtrArray *pointers)
{
    g_autoptr(GPtrArray) bases = g_ptr_array_new();
    EACH (Term, pointer, pointers)
        pointer_cases(pointer, 0, add_base, bases);
    EACH (Term, base, bases)
        touch(run, base);
    return append(run, memory,
                  (Memory){.kind = LOG_CALL,
                           .call = {arena_copy(run, callees), arena_copy(run, bases), callees->len,
                                    bases->len}});
}

Memory *memory_enter_loop(Run *run, Memory *memory, const IrInstr *header, Term *first)
{
    run->machinery->point.instr = header;
    run->machinery->open_loops++;
    return append(run, memory, (Memory){.kind = LOG_LOOP, .condition = first});
}

static void mark(const Run *run, Footprint *footprint, const void *key)
{
    unsigned bit = footprint_bit(run, key);
    footprint->words[bit / 64] |= (uint64_t)(bit != 0) << bit % 64;
}

static void add_node(const Run *run, Footprint *footprint, const Memory *node)
{
    if (node->kind == LOG_JOIN || node->kind == LOG_LOOP) {
        for (size_t i = 0; i < G_N_ELEMENTS(footprint->words); i++)
            footprint->words[i] |= node->footprint ? node->footprint->words[i] : UINT64_MAX;
        footprint->has_call |= !node->footprint || node->footprint->has_call;
    } else if (node->kind == LOG_CALL) {
        for (unsigned i = 0; i < node->call.base_count; i++)
            mark(run, footprint, node->call.bases[i]);
        footprint->has_call = true;
    } else if (node->kind == LOG_WRITE) {
        mark(run, footprint, node->write.access.at.base);
        mark(run, footprint, alias_class(&node->write.access));
        mark(run, footprint, other_alias_class(&node->write.access));
    } else {
        mark(run, footprint, node->block.to.base);
    }
}

/* Sums up both logs back to where they part, and returns that place. */
static Memory *sum_up(Run *run, Memory *a, Memory *b, Footprint **footprint)
{
    Footprint *sum = ARENA_ARRAY(&run->arena, Footprint, 1);
    while (a != b) {
        Memory **later = !b || (a && a->serial > b->serial) ? &a : &b;
        add_node(run, sum, *later);
        *later = (*later)->above;
    }
    *footprint = sum;
    return a;
}

Memory *memory_join(Run *run, Term *condition, Memory *a, Memory *b)
{
    if (a == b)
        return a;
    Memory *join = append(run, b, (Memory){.kind = LOG_JOIN, .condition = condition, .other = a});
    join->above = sum_up(run, a, b, &join->footprint);
    return join;
}

void log_close_loop(Run *run, Memory *entered, Memory *back)
{
    run->machinery->open_loops--;
    entered->loop.back = back;
    sum_up(run, back, entered, &entered->footprint);
}
