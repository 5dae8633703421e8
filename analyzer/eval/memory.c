/* Reads memory, by walking the log back. */
#include "eval/log.h"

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
                              may_alias(access, written);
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

/* Only code that names such a field can change it, unless its address escapes. */
static bool is_sealed(const Access *access)
{
    return access->field &&
           (is_flag_role(access->role) || access->field->declared.flags & IR_PRIVATE);
}

/* Local flags whose address lies where any call may find it. */
static bool has_escaped(const Access *access)
{
    const Object *object = object_of(access->at.base);
    return object && object->escaped && is_flag_role(access->role) && !access->is_entry;
}

static bool is_handed(const Memory *call, const Access *access)
{
    for (unsigned i = 0; i < call->call.base_count; i++)
        if (call->call.bases[i] == access->at.base)
            return true;
    return false;
}

static bool may_write(const Run *run, const Entity *function, Entity *location)
{
    consult(run->program, location, CONSULT_REACH);
    return program_may_write(run->program, function, location);
}

static Value read_call(Run *run, const Memory *node, const Access *access)
{
    const Object *object = object_of(access->at.base);
    Entity *variable = object ? object->entity : NULL;
    if (variable && (variable->traits & TRAIT_STATE || variable->declared.flags & IR_READ_ONLY))
        return (Value){0};
    bool handed = is_handed(node, access) || has_escaped(access);
    bool sealed = is_sealed(access) && node->call.callee_count;
    bool exposed = handed || (sealed && is_reachable(object));
    /* An entry obeys the rules, whoever wrote it. */
    bool changed = handed && (!sealed || (access->field->escapes && !access->is_entry));
    Entity *culprit = NULL;
    for (unsigned i = 0; i < node->call.callee_count && !culprit; i++) {
        Entity *callee = node->call.callees[i];
        bool unseen =
            (!callee->body || callee->class != ENTITY_FUNCTION) && node->call.callee_count == 1;
        if (changed || (handed && unseen) || (variable && may_write(run, callee, variable)) ||
            (exposed && sealed && may_write(run, callee, access->field)))
            culprit = callee;
    }
    if (!changed && !culprit)
        return (Value){0};
    run->machinery->point = node->point;
    return unknown_contents(run, access, "memory that a call may have changed",
                            culprit && culprit->class == ENTITY_FUNCTION ? culprit : NULL);
}

/* A word that a loop only sets bits in still decides branches with the bits that it had before. */
typedef enum { SETS_BITS, CHANGES_ANY } Change;

static Digest change_key(const Memory *node, const Access *access, Change change)
{
    const Object *object = object_of(access->at.base);
    const Digest parts[] = {
        node->point.frame->function->id +
            (Digest)(node->point.instr - entity_code(node->point.frame->function)),
        access->field ? access->field->id : access->width,
        object && (object->entity || !access->field) ? object->identity : object != NULL,
        access->field ? 0 : (Digest)access->at.offset};
    return digest_bytes(change, parts, sizeof parts);
}

static bool is_known_change(const Run *run, const Memory *loop, const Access *access, Change change)
{
    Digest key = change_key(loop, access, change);
    return entity_has_loop_change(loop->point.frame->function, key) ||
           g_hash_table_contains(run->machinery->loop_changes, GSIZE_TO_POINTER(key));
}

/* Later runs need not find this out again. But whether a loop may write a local variable through
 * another pointer or a call depends on the run. */
static void note_change(Run *run, const Memory *loop, const Access *access, Change change)
{
    const Object *object = object_of(access->at.base);
    Digest key = change_key(loop, access, change);
    g_hash_table_add(run->machinery->loop_changes, GSIZE_TO_POINTER(key));
    if (GPOINTER_TO_UINT(g_hash_table_lookup(run->machinery->last_writes, place_key(access->at))) >
            loop->serial ||
        !object || object->entity)
        g_array_append_vals(run->program->learned, &(LoopChange){loop->point.frame->function, key},
                            1);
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

    /* Whatever the loop writes to an entry obeys the rules, so that is just another entry. */
    bool changes_any = node->loop.back || is_known_change(run, node, access, CHANGES_ANY);
    if (changes_any || is_known_change(run, node, access, SETS_BITS)) {
        seen = access->is_entry ? unknown_contents(run, access, NULL, NULL)
                                : widen_begin(&maker, first);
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
            stable &= widen_end(&maker, carried->seen, entered->condition, carried->first, next);
        if (is_widened ? clears_bits : next.term != carried->first.term) {
            note_change(run, entered, &carried->access, clears_bits ? CHANGES_ANY : SETS_BITS);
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
           (access->is_entry || !g_hash_table_contains(touched, alias_class(access))) &&
           other_alias_class(access) == alias_class(access);
}

static bool may_have(const Footprint *footprint, unsigned bit)
{
    return has_bit(footprint->words[bit / 64], bit % 64);
}

/* The latest node from this one back that may concern the access. */
static Memory *skip_unrelated(const Run *run, Memory *node, const Access *access)
{
    const Object *object = object_of(access->at.base);
    bool aliasable = is_reachable(object) && !access->is_entry;
    unsigned base = node ? footprint_bit(run, access->at.base) : 0,
             class = node && aliasable ? footprint_bit(run, alias_class(access)) : 0,
             other_class = node && aliasable ? footprint_bit(run, other_alias_class(access)) : 0;
    bool minds_calls = (object && object->entity && object->entity->writers->len) ||
                       (is_sealed(access) && is_reachable(object)) || has_escaped(access);
    for (; node && !(object && node->serial <= object->birth); node = node->above) {
        const Footprint *footprint = node->footprint;
        bool related = true;
        if (footprint)
            related = may_have(footprint, base) || may_have(footprint, class) ||
                      may_have(footprint, other_class) || (minds_calls && footprint->has_call);
        else if (node->kind == LOG_WRITE)
            related = node->write.access.at.base == access->at.base ||
                      (aliasable && may_alias(access, &node->write.access));
        else if (node->kind == LOG_CALL)
            related = minds_calls || is_handed(node, access);
        if (related)
            return node;
    }
    return NULL;
}

Value memory_read(Run *run, Memory *memory, const Access *access)
{
    const Object *object = object_of(access->at.base);
    consult(run->program, object ? object->entity : NULL, CONSULT_FACTS);
    consult(run->program, access->field, CONSULT_FACTS);
    /* The machine is what it turns out to be, whichever code finds that out. */
    if (object && object->entity && object->entity->traits & TRAIT_MACHINE)
        return initial_contents(run, access);
    Point point = run->machinery->point;
    for (Memory *node = is_untouched(run, access) ? NULL : memory;; node = node->before) {
        node = skip_unrelated(run, node, access);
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
