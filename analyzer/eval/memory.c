/*
 * Reads memory, by walking the log back until something answers. At the first thing that may have
 * changed the location, the answer becomes a choice under a doubt: anything that the location can
 * hold, or what is found by walking on and trusting all such things to have left it alone.
 */
#include "eval/log.h"

static Key read_key(const Memory *node, const Access *access)
{
    return (Key){node, access->at.base, access->at.index,
                 (int64_t)((uint64_t)access->at.offset << 8 | access->width << 1 |
                           (access->trusts || !node))};
}

static Value remember(Run *run, const Memory *node, const Access *access, Value value)
{
    key_insert(run, run->workspace->reads, read_key(node, access),
               ARENA_NEW(&run->arena, Value, value.term, value.flow, value.is_address));
    return value;
}

static Value read_trusting(Run *run, Memory *node, const Access *access)
{
    Access trusting = *access;
    trusting.trusts = true;
    return memory_read(run, node, &trusting);
}

/* One symbol, however it is asked for. It may be any address that the object held. */
static Value unknown_at(Run *run, Memory *node, const Access *access, const char *what,
                        Entity *entity)
{
    if (!access->trusts)
        return read_trusting(run, node, access);
    contents_escape(object_of(access->at.base));
    run->workspace->point = node->point;
    Value value = unknown_contents(run, access, what, entity);
    ((Origin *)value.term->symbol->owner)->is_change =
        entity && entity->class == ENTITY_FUNCTION && !is_traced(node->point.invocation->function);
    return value;
}

static Value read_doubting(Run *run, Memory *node, const Access *access)
{
    Workspace *workspace = run->workspace;
    Key place = read_key(NULL, access);
    bool is_unread = !g_hash_table_contains(workspace->reads, &place);
    Value old = read_trusting(run, node, access);
    /* What nothing has looked at yet is as good as any later content. */
    const Value *first = is_unread ? g_hash_table_lookup(workspace->reads, &place) : NULL;
    if (first && first->term == old.term &&
        !g_hash_table_contains(workspace->copied, access->at.base))
        return old;
    /* Entries are taken to change only where that is seen, and so are the ways to them. */
    if (run->program->environment.roles[access->target] == ROLE_ENTRY && !old.term->has_object &&
        !may_point_to_copy(access))
        return old;
    return choose_by_doubt(run, node, access,
                           node->kind >= LOG_CALL ? "memory that a call may have changed"
                                                  : "memory that another pointer may have written",
                           initial_contents(run, access), old);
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
static Value read_write(Run *run, Memory *node, const Access *access)
{
    const Access *written = &node->write.access;
    bool same_base = written->at.base == access->at.base;
    if (same_base && written->at.index == access->at.index)
        return overlay(run, node, access);
    /* Entries at different addresses are taken to be different entries. */
    if (access->is_entry || (same_base && !may_overlap(access, written)))
        return (Value){0};
    bool is_alike = !object_of(access->at.base) && !object_of(written->at.base) &&
                    !written->is_entry && access_name(access) == access_name(written) &&
                    written->width == access->width &&
                    !((written->flags ^ access->flags) & IR_POINTER);
    if (!same_base && !is_alike)
        return !access->trusts && may_reach(node, access) ? read_doubting(run, node, access)
                                                          : (Value){0};
    if (written->width != access->width || (written->at.offset ^ access->at.offset) & 7)
        return unknown_at(run, node, access, "memory that was overwritten in part", NULL);
    unsigned width = access->at.base->width;
    Term *same = term_and(node->condition, term_binary(IR_EQ, false, position_of(access->at, width),
                                                       position_of(written->at, width)));
    if (term_is(same, 0))
        return (Value){0};
    Maker maker = maker_of(run);
    return value_choose(&maker, same, node->write.value, memory_read(run, node->before, access));
}

static Value read_block(Run *run, Memory *node, const Access *access)
{
    Address to = node->block.to;
    if (to.base != access->at.base)
        return !access->trusts && may_reach(node, access) ? read_doubting(run, node, access)
                                                          : (Value){0};
    int64_t start = access->at.offset - to.offset, size = (int64_t)node->block.size;
    const Object *object = object_of(to.base);
    bool whole = object && !to.index && !to.offset && node->block.size >= object->size;
    bool aligned = to.index == access->at.index;
    if (!whole && aligned && (start >= size || start + access->width <= 0))
        return (Value){0};
    Access source = *access;
    source.at = node->block.from;
    source.at.offset += start;
    source.trusts = false;
    source.is_bytes |= node->block.is_bytes;
    source.field = source.is_bytes && !source.is_entry ? NULL : source.field;
    if (!aligned && !source.at.index && node->kind == LOG_COPY && object_of(source.at.base))
        source.at.index = access->at.index;
    bool inside = whole || (aligned && start >= 0 && start + access->width <= size);
    if (!inside || (node->kind == LOG_COPY && !aligned && source.at.index != access->at.index) ||
        (node->kind == LOG_COPY && !aligned && node->block.from.index)) {
        if (node->kind == LOG_COPY)
            contents_escape(object_of(source.at.base));
        return unknown_at(run, node, access, "memory that was overwritten in part", NULL);
    }
    if (node->kind == LOG_COPY && !access->is_entry && is_known_table(run, source.at.base))
        source.is_entry = access->role == ROLE_ENTRY || access->role == ROLE_RAW_ENTRY;
    return node->kind == LOG_ZERO ? value_plain(term_constant(0, access->width))
                                  : memory_read(run, node->before, &source);
}

static Value read_call(Run *run, Memory *node, const Access *access)
{
    if (overwrites(node, access))
        return unknown_at(run, node, access, "memory that a call may have changed",
                          node->call.callee);
    return !access->trusts && may_reach(node, access) ? read_doubting(run, node, access)
                                                      : (Value){0};
}

/* A word that a loop only sets bits in still decides branches with the bits that it had before. */
typedef enum { SETS_BITS, CHANGES_ANY } Change;

static Digest change_key(const Memory *node, const Access *access, Change change)
{
    const Object *object = object_of(access->at.base);
    const Digest parts[] = {
        node->point.invocation->function->id +
            (Digest)(node->point.instr - entity_code(node->point.invocation->function)),
        access->field ? access->field->id : access->width,
        object && (object->entity || !access->field) ? object->identity : object != NULL,
        access->field ? 0 : (Digest)access->at.offset, access->trusts};
    return digest_bytes(change, parts, sizeof parts);
}

static bool is_known_change(const Run *run, const Memory *loop, const Access *access, Change change)
{
    Digest key = change_key(loop, access, change);
    return has_loop_change(loop->point.invocation->function, key) ||
           g_hash_table_contains(run->workspace->loop_changes, GSIZE_TO_POINTER(key));
}

/* Later runs need not find this out again. But whether a loop may write it through another pointer
 * or a call depends on the run, and on what is loaded. */
static void note_change(Run *run, const Memory *loop, const Access *access, Change change)
{
    Digest key = change_key(loop, access, change);
    g_hash_table_add(run->workspace->loop_changes, GSIZE_TO_POINTER(key));
    if (GPOINTER_TO_UINT(g_hash_table_lookup(run->workspace->last_writes, place_key(access->at))) >
        loop->serial)
        g_array_append_vals(run->program->learned,
                            &(LoopChange){loop->point.invocation->function, key}, 1);
}

static Value read_loop(Run *run, Memory *node, const Access *access)
{
    bool calls_unseen = node->footprint ? node->footprint->calls_unseen : node->loop.calls_unseen;
    if (!access->trusts && calls_unseen && may_reach(node, access))
        return read_doubting(run, node, access);
    Value first = memory_read(run, node->before, access), seen = first;
    Maker maker = maker_of(run);
    maker.point = node->point;

    /* Whatever the loop writes to an entry obeys the rules, so that is just another entry. */
    bool changes_any = node->loop.back || is_known_change(run, node, access, CHANGES_ANY);
    if (changes_any || is_known_change(run, node, access, SETS_BITS)) {
        seen = access->is_entry ? unknown_contents(run, access, NULL, NULL)
                                : widen_begin(&maker, first);
        if (access->flags & IR_POINTER)
            inherit_table(run, seen.term, first.term);
        if (!changes_any && !seen.flow && !access->is_entry)
            seen.term->ones = first.term->ones;
    }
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
    log_close_loop(run, entered, back->alive ? back->memory : entered);
    for (const Carried *carried = entered->loop.carried; carried; carried = carried->next) {
        Value next = memory_read(run, entered->loop.back, &carried->access);
        bool is_widened = carried->seen.term != carried->first.term,
             clears_bits = carried->seen.term->ones & ~next.term->ones;
        if (is_widened && !carried->access.is_entry)
            widen_end(&maker, carried->seen, entered->condition, carried->first, next);
        if (is_widened ? clears_bits : next.term != carried->first.term) {
            note_change(run, entered, &carried->access, clears_bits ? CHANGES_ANY : SETS_BITS);
            stable = false;
        }
    }
    return stable;
}

static bool may_have(const Footprint *footprint, unsigned bit)
{
    return has_bit(footprint->words[bit / 64], bit % 64);
}

static Value read_join(Run *run, Memory *node, const Access *access)
{
    /* One doubt does for all the calls in both arms, unless one of them also writes the place. */
    if (!access->trusts && node->footprint->calls_unseen &&
        !may_have(node->footprint, footprint_bit(run, access->at.base)) && may_reach(node, access))
        return read_doubting(run, node, access);
    Maker maker = maker_of(run);
    return value_choose(&maker, node->condition, memory_read(run, node->other, access),
                        memory_read(run, node->before, access));
}

static Value read_node(Run *run, Memory *node, const Access *access)
{
    if (!node)
        return initial_contents(run, access);
    switch (node->kind) {
    case LOG_WRITE:
        return read_write(run, node, access);
    case LOG_CALL:
        return read_call(run, node, access);
    case LOG_LOOP:
        return read_loop(run, node, access);
    case LOG_JOIN:
        return read_join(run, node, access);
    default:
        return read_block(run, node, access);
    }
}

/* The latest node from this one back that may concern the access. */
static Memory *skip_unrelated(const Run *run, Memory *node, const Access *access)
{
    const Object *object = object_of(access->at.base);
    unsigned base = footprint_bit(run, access->at.base),
             name = object || access->is_entry ? 0 : footprint_bit(run, access_name(access));
    /* Inside a loop, more may be to come. */
    if (!base && !name && access->trusts && !run->workspace->open_loops)
        return NULL;
    for (; node && !(object && node->serial <= object->birth); node = node->above) {
        const Footprint *footprint = node->footprint;
        bool related = true;
        if (footprint)
            related = may_have(footprint, base) || may_have(footprint, name) ||
                      (!access->trusts && footprint->has_reach);
        else if (node->kind == LOG_CALL)
            related = overwrites(node, access) || (!access->trusts && may_reach(node, access));
        else if (node->kind != LOG_LOOP)
            related = written_base(node) == access->at.base ||
                      (name && node->kind == LOG_WRITE &&
                       access_name(&node->write.access) == access_name(access)) ||
                      (!access->trusts && may_reach(node, access));
        if (related)
            return node;
    }
    return NULL;
}

Value memory_read(Run *run, Memory *memory, const Access *access)
{
    const Entity *variable = entity_of(object_of(access->at.base));
    /* The boot options are taken to be fixed, as the machine is. */
    if (!access->trusts && (!is_changeable(access) || (variable && run->options.boots)))
        return read_trusting(run, memory, access);
    /* The machine is what it turns out to be, whichever code finds that out. And a writer takes
     * some element of the array that it writes for any value that the array may hold. */
    if (variable &&
        (variable->traits & TRAIT_MACHINE || (variable == run->options.record && access->at.index)))
        return initial_contents(run, access);
    if (variable && variable->declared.flags & IR_READ_ONLY && !footprint_bit(run, access->at.base))
        memory = NULL;
    Point point = run->workspace->point;
    for (Memory *node = memory;; node = node->before) {
        node = skip_unrelated(run, node, access);
        /* A node that makes a symbol must give the same one when it is asked again. */
        Key key = read_key(node, access);
        const Value *known = g_hash_table_lookup(run->workspace->reads, &key);
        if (known)
            return *known;
        Value value = read_node(run, node, access);
        run->workspace->point = point;
        if (value.term || !node)
            return remember(run, node, access, value);
    }
}
