/* Appends to the memory log. */
#include "eval/log.h"

static Memory *append(Run *run, Memory *before, Memory node)
{
    Memory *memory = ARENA_ARRAY(&run->arena, Memory, 1);
    *memory = node;
    memory->before = memory->above = before;
    memory->serial = ++run->workspace->log_length;
    memory->point = run->workspace->point;
    return memory;
}

static void touch(Run *run, const void *location)
{
    GHashTable *touched = run->workspace->touched;
    if (!footprint_bit(run, location))
        g_hash_table_insert(
            touched, (void *)location,
            GUINT_TO_POINTER(g_hash_table_size(touched) % (FOOTPRINT_BITS - 1) + 1));
}

typedef struct HeldAddress {
    Term *base;
    const struct HeldAddress *next;
} HeldAddress;

static const HeldAddress *held_tables(const Run *run, const Term *holder)
{
    return g_hash_table_lookup(run->workspace->held_tables, &(Key){.first = holder});
}

typedef struct {
    Run *run;
    Term *holder;
} Holding;

static void hold(Term *pointer, G_GNUC_UNUSED int64_t offset, G_GNUC_UNUSED Term *condition,
                 void *data)
{
    const Holding *holding = data;
    Workspace *workspace = holding->run->workspace;
    Term *base = address_split(pointer, 0).base;
    if (is_known_table(holding->run, base))
        key_insert(holding->run, workspace->held_tables, (Key){.first = holding->holder},
                   ARENA_NEW(&holding->run->arena, HeldAddress, base,
                             held_tables(holding->run, holding->holder)));
    Object *holder = object_of(holding->holder), *object = object_of(base);
    bool is_local = holder && !holder->entity;
    if (g_hash_table_contains(workspace->shown, base)) {
        workspace->has_loose_entry |= !is_local;
        if (is_local)
            g_hash_table_add(workspace->shown, holder->address);
    }
    if (!object || object->entity)
        return;
    if (!is_local || holder->escape) {
        pointer_escapes(base);
        return;
    }
    for (const Held *known = holder->held; known; known = known->next)
        if (known->object == object)
            return;
    Held *held = terms_alloc(sizeof *held);
    *held = (Held){object, holder->held};
    holder->held = held;
}

Memory *memory_write(Run *run, Memory *memory, const Access *access, Term *condition, Value value)
{
    touch(run, access->at.base);
    touch(run, access_name(access));
    g_hash_table_insert(run->workspace->last_writes, place_key(access->at),
                        GUINT_TO_POINTER(run->workspace->log_length + 1));
    if (value.is_address || value.term->has_object)
        pointer_cases(value.term, 0, hold, &(Holding){run, access->at.base});
    return append(run, memory,
                  (Memory){.kind = LOG_WRITE, .condition = condition, .write = {*access, value}});
}

Memory *memory_zero(Run *run, Memory *memory, Address at, uint64_t size)
{
    touch(run, at.base);
    return append(run, memory, (Memory){.kind = LOG_ZERO, .block = {.to = at, .size = size}});
}

Memory *memory_copy(Run *run, Memory *memory, Address to, Address from, uint64_t size,
                    bool is_bytes)
{
    touch(run, to.base);
    g_hash_table_add(run->workspace->copied, from.base);
    const Object *source = object_of(from.base);
    for (const Held *held = source ? source->held : NULL; held; held = held->next)
        hold(held->object->address, 0, NULL, &(Holding){run, to.base});
    return append(run, memory, (Memory){.kind = LOG_COPY, .block = {to, from, size, is_bytes}});
}

typedef struct {
    Run *run;
    Given like;
    bool is_kept;
    GArray *list;
} Giving;

static void give(Term *pointer, G_GNUC_UNUSED int64_t offset, G_GNUC_UNUSED Term *condition,
                 void *data)
{
    Giving *giving = data;
    Term *base = giving->like.base = address_split(pointer, 0).base;
    contents_escape(object_of(base));
    for (const HeldAddress *table = held_tables(giving->run, base); table; table = table->next)
        g_array_append_vals(giving->list, &(Given){table->base, .writes = true}, 1);
    if (giving->is_kept)
        pointer_escapes(base);
    if (giving->like.writes && !term_is_constant(base))
        g_array_append_val(giving->list, giving->like);
}

void list_given(Run *run, Term *pointer, const Uses *uses, GArray *given)
{
    Giving giving = {run, {.writes = true, .writes_all = true}, false, given};
    if (uses) {
        giving.like = (Given){.writes = is_written(uses),
                              .writes_unnamed = is_written_unnamed(uses),
                              .writes_unseen = uses->is_written_unseen,
                              .fields = ARENA_ARRAY(&run->arena, Entity *, uses->fields->len)};
        EACH (Entity, field, uses->fields)
            giving.like.fields[giving.like.field_count++] = field;
        giving.is_kept = uses->is_kept;
    }
    pointer_cases(pointer, 0, give, &giving);
}

static Memory *append_call(Run *run, Memory *memory, Entity *callee, const Effects *effects,
                           const GArray *given)
{
    Given *copy = ARENA_ARRAY(&run->arena, Given, given->len);
    for (unsigned i = 0; i < given->len; i++) {
        copy[i] = g_array_index(given, Given, i);
        touch(run, copy[i].base);
    }
    return append(run, memory,
                  (Memory){.kind = LOG_CALL, .call = {callee, effects, copy, given->len}});
}

static const Effects *effects_on(const GArray *given)
{
    for (unsigned i = 0; i < given->len; i++) {
        const Object *object = object_of(g_array_index(given, Given, i).base);
        if (!object || object->entity || object->escape)
            return primitive_effects(true);
    }
    return primitive_effects(false);
}

Memory *memory_after_call(Run *run, Memory *memory, Entity *callee, Entity *holder,
                          const GArray *given)
{
    const Effects *effects = callee ? effects_of(callee) : NULL;
    if (!effects || effects->is_unbounded)
        return append_call(run, memory, callee ? callee : holder, NULL, given);
    if (is_primitive(callee))
        effects = effects_on(given);
    bool writes = given->len || effects->writes_unnamed || effects->written->len;
    return writes ? append_call(run, memory, callee, effects, given) : memory;
}

Memory *memory_clobber(Run *run, Memory *memory, Term *pointer)
{
    g_autoptr(GArray) given = g_array_new(false, false, sizeof(Given));
    list_given(run, pointer, NULL, given);
    return append_call(run, memory, NULL, effects_on(given), given);
}

Memory *memory_enter_loop(Run *run, Memory *memory, const IrInstr *header, Term *first,
                          bool calls_unseen)
{
    run->workspace->point.instr = header;
    run->workspace->open_loops++;
    return append(
        run, memory,
        (Memory){.kind = LOG_LOOP, .condition = first, .loop.calls_unseen = calls_unseen});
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
        footprint->has_reach |= !node->footprint || node->footprint->has_reach;
        footprint->calls_unseen |= node->footprint && node->footprint->calls_unseen;
    } else if (node->kind == LOG_CALL) {
        for (unsigned i = 0; i < node->call.given_count; i++)
            mark(run, footprint, node->call.given[i].base);
        footprint->has_reach = true;
        footprint->calls_unseen |= !node->call.effects;
    } else {
        const Object *object = object_of(written_base(node));
        mark(run, footprint, written_base(node));
        if (node->kind == LOG_WRITE && !object)
            mark(run, footprint, access_name(&node->write.access));
        footprint->has_reach |= !object || object->entity || object->escape;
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
    run->workspace->open_loops--;
    entered->loop.back = back;
    sum_up(run, back, entered, &entered->footprint);
    entered->footprint->calls_unseen |= entered->loop.calls_unseen;
    entered->footprint->has_reach |= entered->loop.calls_unseen;
}
