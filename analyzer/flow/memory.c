/* The memory log. Writing appends to it; reading walks back until something answers. */
#include "flow/machine.h"

typedef enum { LOG_WRITE, LOG_ZERO, LOG_COPY, LOG_CALL, LOG_JOIN, LOG_LOOP } LogKind;

/* Something that a loop's body read from before the loop. */
typedef struct Carried {
    Access access;
    Value first, seen;
    struct Carried *next;
} Carried;

struct Memory {
    LogKind kind;
    unsigned serial;
    Memory *before;
    Term *condition; /* of a write; for `other` in a join; "this is the first iteration" */
    Point point;
    union {
        struct {
            Access access;
            Value value;
        } write;
        struct {
            Address to, from;
            uint64_t size;
        } block;
        struct {
            Entity **callees;
            Term **bases;
            unsigned callee_count, base_count;
        } call;
        Memory *other;
        struct {
            Carried *carried;
            Memory *back; /* once the body has run */
        } loop;
    };
};

static Memory *append(Run *run, Memory *before, Memory node)
{
    Memory *memory = ARENA_ARRAY(&run->arena, Memory, 1);
    *memory = node;
    memory->before = before;
    memory->serial = ++run->machinery->log_length;
    memory->point = run->machinery->point;
    return memory;
}

static void touch(Run *run, const void *location)
{
    g_hash_table_add(run->machinery->touched, (void *)location);
}

/* Accesses through different unknown pointers can only meet if this is the same. */
static const void *alias_class(const Access *access)
{
    return access->field ? (const void *)access->field : GUINT_TO_POINTER(access->width);
}

static bool is_reachable(const Object *object)
{
    return !object || object->escaped ||
           (object->entity && object->entity->escapes &&
            !(object->entity->traits & (TRAIT_MACHINE | TRAIT_STATE)));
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

Memory *memory_join(Run *run, Term *condition, Memory *a, Memory *b)
{
    return a == b ? a
                  : append(run, b, (Memory){.kind = LOG_JOIN, .condition = condition, .other = a});
}

Memory *memory_enter_loop(Run *run, Memory *memory, const IrInstr *header, Term *first)
{
    run->machinery->point.instr = header;
    run->machinery->open_loops++;
    return append(run, memory, (Memory){.kind = LOG_LOOP, .condition = first});
}

static Term *position_of(Address at, unsigned width)
{
    Term *offset = term_constant((uint64_t)(at.offset >> 3), width);
    Term *variable = object_of(at.base) ? at.index : at.base;
    return variable ? term_binary(IR_ADD, false, variable, offset) : offset;
}

static Value overlay(Run *run, const Memory *node, const Access *access)
{
    Maker maker = maker_of(run);
    const Access *written = &node->write.access;
    int64_t start = MAX(written->at.offset, access->at.offset);
    int64_t end = MIN(written->at.offset + written->width, access->at.offset + access->width);
    if (start >= end)
        return (Value){0};
    Value part = value_extract(&maker, node->write.value, (unsigned)(start - written->at.offset),
                               (unsigned)(end - start));
    if (end - start == access->width && term_is(node->condition, 1))
        return part;
    Value older = memory_read(run, node->before, access);
    return value_choose(&maker, node->condition,
                        value_insert(&maker, older, (unsigned)(start - access->at.offset), part),
                        older);
}

/* Each of the read_ functions returns no value if its node leaves the access alone. */
static Value read_write(Run *run, const Memory *node, const Access *access)
{
    const Access *written = &node->write.access;
    if (written->at.base == access->at.base && written->at.index == access->at.index)
        return overlay(run, node, access);
    const Object *mine = object_of(access->at.base), *theirs = object_of(written->at.base);
    bool same_object = written->at.base == access->at.base;
    bool may_meet = same_object
                        ? !access->field || !written->field || access->field == written->field
                        : !(mine && theirs) && is_reachable(mine) && is_reachable(theirs) &&
                              alias_class(access) == alias_class(written);
    /* Entries at different addresses are taken to be different entries. */
    if (!may_meet || access->is_entry || written->is_entry)
        return (Value){0};
    if (written->width != access->width || (!same_object && (mine || theirs)))
        return unknown_contents(run, access, "memory that another pointer may have written", NULL);
    unsigned width = access->at.base->width;
    Term *same = term_and(node->condition, term_binary(IR_EQ, false, position_of(access->at, width),
                                                       position_of(written->at, width)));
    if (term_is(same, 0))
        return (Value){0};
    Maker maker = maker_of(run);
    return value_choose(&maker, same, node->write.value, memory_read(run, node->before, access));
}

static Value read_block(Run *run, const Memory *node, const Access *access)
{
    Address to = node->block.to;
    if (to.base != access->at.base)
        return (Value){0};
    int64_t start = access->at.offset - to.offset, size = (int64_t)node->block.size;
    const Object *object = object_of(to.base);
    bool whole = object && !to.index && !to.offset && node->block.size >= object->size;
    bool aligned = to.index == access->at.index;
    if (!whole && aligned && (start >= size || start + access->width <= 0))
        return (Value){0};
    Access source = *access;
    source.at = node->block.from;
    source.at.offset += start;
    if (!aligned && !source.at.index && node->kind == LOG_COPY && object_of(source.at.base))
        source.at.index = access->at.index;
    bool inside = whole || (aligned && start >= 0 && start + access->width <= size);
    if (!inside || (node->kind == LOG_COPY && !aligned && source.at.index != access->at.index))
        return unknown_contents(run, access, "memory that was overwritten in part", NULL);
    return node->kind == LOG_ZERO ? value_plain(term_constant(0, access->width))
                                  : memory_read(run, node->before, &source);
}

/* Only code that names such a field can change it. */
static bool is_sealed(const Access *access)
{
    return access->field &&
           (is_flag_role(access->role) || access->field->declared.flags & IR_PRIVATE);
}

static Value read_call(Run *run, const Memory *node, const Access *access)
{
    const Object *object = object_of(access->at.base);
    Entity *variable = object ? object->entity : NULL;
    if (variable && (variable->traits & TRAIT_STATE || variable->declared.flags & IR_READ_ONLY))
        return (Value){0};
    bool handed = false;
    for (unsigned i = 0; i < node->call.base_count; i++)
        handed |= node->call.bases[i] == access->at.base;
    bool sealed = is_sealed(access) && node->call.callee_count;
    bool exposed = handed || (sealed && is_reachable(object));
    bool changed = handed && !sealed;
    Entity *culprit = NULL;
    for (unsigned i = 0; i < node->call.callee_count && !culprit; i++) {
        Entity *callee = node->call.callees[i];
        bool unseen = !callee->body && node->call.callee_count == 1;
        if (changed || (handed && unseen) ||
            (variable && program_may_write(run->program, callee, variable)) ||
            (exposed && sealed && program_may_write(run->program, callee, access->field)))
            culprit = callee;
    }
    if (!changed && !culprit)
        return (Value){0};
    run->machinery->point = node->point;
    return unknown_contents(run, access, "memory that a call may have changed", culprit);
}

static Key change_key(const Memory *node, const Access *access)
{
    const Object *object = object_of(access->at.base);
    return (Key){node->point.instr, alias_class(access), object ? object->identity : NULL,
                 access->at.offset};
}

static Key read_key(const Memory *node, const Access *access)
{
    return (Key){node, access->at.base, access->at.index,
                 (int64_t)((uint64_t)access->at.offset << 8 | access->width)};
}

static Value remember(Run *run, const Memory *node, const Access *access, Value value)
{
    key_insert(run, run->machinery->reads, read_key(node, access),
               ARENA_NEW(&run->arena, Value, value.term, value.flow, value.is_address));
    return value;
}

static Value read_loop(Run *run, Memory *node, const Access *access)
{
    Value first = memory_read(run, node->before, access), seen = first;
    Maker maker = maker_of(run);
    maker.point = node->point;
    Key key = change_key(node, access);
    /* Whatever the loop writes to an entry obeys the rules, so that is just another entry. */
    if (node->loop.back || g_hash_table_contains(run->machinery->loop_changes, &key))
        seen = access->is_entry ? unknown_contents(run, access, NULL, NULL)
                                : widen_begin(&maker, first);
    if (!node->loop.back) {
        node->loop.carried =
            ARENA_NEW(&run->arena, Carried, *access, first, seen, node->loop.carried);
        return seen;
    }
    remember(run, node, access, seen);
    Value next = memory_read(run, node->loop.back, access);
    if (!access->is_entry)
        widen_end(&maker, seen, node->condition, first, next);
    return next.term == seen.term ? first : seen;
}

bool memory_leave_loop(Run *run, Memory *entered, const Path *back)
{
    bool stable = true;
    Maker maker = maker_of(run);
    maker.point = entered->point;
    run->machinery->open_loops--;
    entered->loop.back = back->alive ? back->memory : entered;
    for (const Carried *carried = entered->loop.carried; carried; carried = carried->next) {
        Value next = memory_read(run, entered->loop.back, &carried->access);
        if (carried->seen.term != carried->first.term) {
            if (!carried->access.is_entry)
                widen_end(&maker, carried->seen, entered->condition, carried->first, next);
        } else if (next.term != carried->first.term) {
            key_insert(run, run->machinery->loop_changes, change_key(entered, &carried->access),
                       NULL);
            stable = false;
        }
    }
    return stable;
}

static Value read_node(Run *run, Memory *node, const Access *access)
{
    Maker maker = maker_of(run);
    switch (node ? node->kind : LOG_WRITE) {
    case LOG_WRITE:
        return node ? read_write(run, node, access) : initial_contents(run, access);
    case LOG_CALL:
        return read_call(run, node, access);
    case LOG_LOOP:
        return read_loop(run, node, access);
    case LOG_JOIN:
        return value_choose(&maker, node->condition, memory_read(run, node->other, access),
                            memory_read(run, node->before, access));
    default:
        return read_block(run, node, access);
    }
}

/* Whether nothing in the whole log can concern the access. Inside a loop, more may be to come. */
static bool is_untouched(const Run *run, const Access *access)
{
    const Object *object = object_of(access->at.base);
    const Entity *variable = object ? object->entity : NULL;
    GHashTable *touched = run->machinery->touched;
    if (variable && variable->declared.flags & IR_READ_ONLY)
        return !g_hash_table_contains(touched, access->at.base);
    return !run->machinery->open_loops && !g_hash_table_contains(touched, access->at.base) &&
           !(variable && variable->writers->len) && !is_sealed(access) &&
           (access->is_entry || !g_hash_table_contains(touched, alias_class(access)));
}

Value memory_read(Run *run, Memory *memory, const Access *access)
{
    const Object *object = object_of(access->at.base);
    /* The machine is what it turns out to be, whichever code finds that out. */
    if (object && object->entity && object->entity->traits & TRAIT_MACHINE)
        return initial_contents(run, access);
    Point point = run->machinery->point;
    for (Memory *node = is_untouched(run, access) ? NULL : memory;; node = node->before) {
        if (node && object && node->serial <= object->birth)
            node = NULL;
        if (node && node->kind == LOG_WRITE && node->write.access.at.base != access->at.base &&
            alias_class(&node->write.access) != alias_class(access))
            continue;
        /* A node that makes a symbol must give the same one when it is asked again. */
        Key key = read_key(node, access);
        const Value *known = g_hash_table_lookup(run->machinery->reads, &key);
        if (known)
            return *known;
        Value value = read_node(run, node, access);
        run->machinery->point = point;
        if (value.term || !node)
            return remember(run, node, access, value);
    }
}
