/* Loads and stores through pointers, and which of them concern entries. */
#include "eval/machine.h"

typedef struct {
    IrKind kind;
    unsigned width;
    Entity *field;
} EntryNote;

typedef struct {
    Run *run;
    Memory *memory;
    Access access;
    Value value;
    const Guard *guard;
    Term *pointer;
    bool wrote_other; /* some case was no entry */
} Visit;

/* A page table fills a page, and is not constant. */
static bool is_list_of_flags(const Object *object)
{
    enum { SMALLEST_PAGE = 4096 };
    return object->entity->declared.flags & IR_READ_ONLY ||
           (object->size && object->size / 8 < SMALLEST_PAGE);
}

/* A local variable only holds a copy, and a pointer to const may be to one of the caller's. */
static bool is_entry_at(const Program *program, Address at, IrKind kind, const Entity *field)
{
    const Object *object = object_of(at.base);
    const Origin *pointer = origin_of(at.base);
    /* Whoever is given its address trusts a slot, wherever it lies. */
    if (field && field->traits & TRAIT_SLOT)
        return true;
    if ((object && !object->entity) || (pointer && pointer->points_to_const && !field))
        return false;
    Role role = program->environment.roles[kind];
    if (role == ROLE_RAW_ENTRY)
        return !field && !(object && is_list_of_flags(object));
    return role == ROLE_ENTRY;
}

static Key entry_key(Address at)
{
    return (Key){at.base, at.index, NULL, at.offset};
}

static const EntryNote *find_note(const Run *run, Address at)
{
    Key key = entry_key(at);
    return g_hash_table_lookup(run->machinery->entry_kinds, &key);
}

static void look_for_note(Term *pointer, int64_t offset, G_GNUC_UNUSED Term *condition, void *data)
{
    const Run **run = data;
    if (*run && find_note(*run, address_split(pointer, offset)))
        *run = NULL;
}

bool is_noted_entry(const Run *run, Term *pointer)
{
    pointer_cases(pointer, 0, look_for_note, &run);
    return !run;
}

static void note_case(Term *pointer, int64_t offset, G_GNUC_UNUSED Term *condition, void *data)
{
    const Visit *visit = data;
    const Access *access = &visit->access;
    Run *run = visit->run;
    Address at = address_split(pointer, offset);
    if (is_entry_at(run->program, at, access->kind, access->field) && !find_note(run, at))
        key_insert(run, run->machinery->entry_kinds, entry_key(at),
                   ARENA_NEW(&run->arena, EntryNote, access->kind, access->width, access->field));
}

void note_entry(Run *run, Term *pointer, int64_t offset, IrKind kind, unsigned width, Entity *field)
{
    pointer_cases(pointer, offset, note_case,
                  &(Visit){run, .access = {.width = width, .field = field, .kind = kind}});
}

/* Widens an access that lies within an entry to the whole entry. */
static Access locate(Visit *visit, Term *pointer, int64_t offset)
{
    Access access = visit->access;
    access.at = address_split(pointer, offset);
    access.is_entry = is_entry_at(visit->run->program, access.at, access.kind, access.field);
    if (access.is_entry) {
        note_case(pointer, offset, NULL, visit);
        return access;
    }
    for (int64_t width = 64; width >= 32 && !access.field; width /= 2) {
        Address start = access.at;
        start.offset &= -width;
        const EntryNote *note = find_note(visit->run, start);
        if (note && offset >= 0 && access.at.offset + access.width <= start.offset + note->width)
            return (Access){start,
                            note->width,
                            note->field,
                            note->kind,
                            visit->run->program->environment.roles[note->kind],
                            true};
    }
    return access;
}

static unsigned offset_in(const Access *whole, Term *pointer, int64_t offset)
{
    return (unsigned)(address_split(pointer, offset).offset - whole->at.offset);
}

/* That the entry is present just when the one behind the pointer is, and the pointer is not null.
 */
static Term *agrees(const Visit *visit, Access access, Term *entry, Term *pointer, unsigned depth)
{
    enum { MAX_DEPTH = 12 };
    uint64_t present = visit->run->program->environment.present_mask;
    access.at = address_split(pointer, 0);
    if (term_is(pointer, 0))
        return term_truth(false);
    if (pointer->op != TERM_CHOOSE || depth == MAX_DEPTH ||
        (depth && find_note(visit->run, access.at)))
        return term_binary(IR_EQ, false, term_any(entry, present),
                           term_any(memory_read(visit->run, visit->memory, &access).term, present));
    Term *first = agrees(visit, access, entry, pointer->a, depth + 1);
    return term_choose(pointer->c, first, agrees(visit, access, entry, pointer->b, depth + 1));
}

static void add_lookup(const Visit *visit, Access access, Term *entry, Term *pointer, Term *when)
{
    Run *run = visit->run;
    if (pointer->op != TERM_CHOOSE || access.at.offset)
        return;
    Term *same = agrees(visit, access, entry, pointer, 0);
    Term *holds = term_or(term_not(when), same);
    for (const Lookup *known = run->lookups; known; known = known->next)
        if (known->holds == holds)
            return;
    run->lookups = ARENA_NEW(&run->arena, Lookup, entry, holds, run->lookups);
}

/* A page-table walk gives one of several pointers, and has tested the entry behind each. */
static void relate_to_walks(const Visit *visit, const Access *access, Term *entry)
{
    if (!access->is_entry)
        return;
    if (term_is_class(entry, SYMBOL_ENTRY))
        add_lookup(visit, *access, entry, access->at.base, term_truth(true));
    /* Under a lock, code walks again and checks that it came to the same entry. */
    for (const Guard *guard = visit->guard; guard; guard = guard->outer) {
        Term *test = guard->condition;
        if (test->op == IR_EQ && (test->a == visit->pointer || test->b == visit->pointer))
            add_lookup(visit, *access, entry, test->a == visit->pointer ? test->b : test->a, test);
    }
}

static void read_case(Term *pointer, int64_t offset, Term *condition, void *data)
{
    Visit *visit = data;
    Maker maker = maker_of(visit->run);
    Access access = locate(visit, pointer, offset);
    Value value = memory_read(visit->run, visit->memory, &access);
    relate_to_walks(visit, &access, value.term);
    if (access.is_entry && value.flow && value.flow->op != FLOW_SOURCE)
        value = value_pass(&maker, FLOW_RELOAD, value, NULL);
    value = value_extract(&maker, value, offset_in(&access, pointer, offset), visit->access.width);
    visit->value = visit->value.term ? value_choose(&maker, condition, value, visit->value) : value;
}

Value read_pointer(Run *run, const Path *path, Term *pointer, Access access)
{
    Visit visit = {.run = run,
                   .memory = path->memory,
                   .access = access,
                   .guard = path->guard,
                   .pointer = pointer};
    pointer_cases(pointer, access.at.offset, read_case, &visit);
    return visit.value;
}

typedef struct {
    Visit visit;
    Store store; /* the entry, as far as the cases so far make it */
    Term *is_entry;
    const Store *completes; /* the store of the entry's other part */
} Write;

/* An entry that is wider than a register is written in parts, of which only the sum is meant to be
 * seen. If that is an argument of the function, the argument keeps its history. */
static Value join_parts(Write *write, const Access *access, unsigned offset, Value whole)
{
    Run *run = write->visit.run;
    Maker maker = maker_of(run);
    Store *store = &write->store;
    const Store *first = run->stores->len ? run->stores->pdata[run->stores->len - 1] : NULL;
    Term *part = write->visit.value.term;
    store->part = part;
    store->entry_base = access->at.base;
    store->part_mask = low_bits(part->width) << offset;
    if (!first || first->entry_base != store->entry_base || first->guard != store->guard ||
        first->point.frame != store->point.frame ||
        (first->part_mask ^ store->part_mask) != low_bits(access->width))
        return whole;
    write->completes = first;
    const Frame *frame = store->point.frame;
    for (const Value *given = frame->arguments; given < frame->arguments + frame->argument_count;
         given++)
        if (given->term->width == access->width &&
            value_extract(&maker, *given, offset, part->width).term == part &&
            value_extract(&maker, *given, lowest_bit(first->part_mask), first->part->width).term ==
                first->part)
            return *given;
    return whole;
}

static void write_case(Term *pointer, int64_t offset, Term *condition, void *data)
{
    Write *write = data;
    Visit *visit = &write->visit;
    Run *run = visit->run;
    Maker maker = maker_of(run);
    Access access = locate(visit, pointer, offset);
    const Object *object = object_of(access.at.base);
    Entity *location = object && !access.field ? object->entity : access.field;
    consult(run->program, object ? object->entity : NULL, CONSULT_FACTS);
    consult(run->program, access.field, CONSULT_FACTS);
    Value value = visit->value;
    if (access.width != value.term->width)
        value = value_insert(&maker, memory_read(run, visit->memory, &access),
                             offset_in(&access, pointer, offset), value);
    if (access.is_entry && access.width != visit->value.term->width && term_is(condition, 1))
        value = join_parts(write, &access, offset_in(&access, pointer, offset), value);
    if (access.is_entry) {
        Value *stored = &write->store.value;
        *stored = stored->term && stored->term->width == value.term->width
                      ? value_choose(&maker, condition, value, *stored)
                      : value;
        write->store.kind = access.kind;
        write->store.replaced = memory_read(run, visit->memory, &access).term;
        write->store.field = access.field;
        write->is_entry = term_or(write->is_entry, condition);
    } else {
        visit->wrote_other = true;
        if (location)
            value = value_pass(&maker, FLOW_WRITE, value, location);
    }
    if (location && location == run->options.record)
        g_ptr_array_add(run->writes,
                        ARENA_NEW(&run->arena, Store, .point = maker.point, .value = value,
                                  .guard = guard_add(run, write->store.guard, condition)));
    visit->memory = memory_write(run, visit->memory, &access, condition, value);
}

void write_pointer(Run *run, Path *path, Value pointer, Access access, Value value)
{
    Write write = {{.run = run, .memory = path->memory, .access = access, .value = value},
                   {.point = run->machinery->point, .guard = path->guard, .pointer = pointer},
                   term_truth(false),
                   NULL};
    pointer_cases(pointer.term, access.at.offset, write_case, &write);
    path->memory = write.visit.memory;
    if (!write.store.value.term)
        return;
    Store *store = ARENA_ARRAY(&run->arena, Store, 1);
    *store = write.store;
    if (write.visit.wrote_other)
        store->guard = guard_add(run, store->guard, write.is_entry);
    if (write.completes) {
        store->replaced = write.completes->replaced;
        store->entry_base = NULL;
        g_ptr_array_set_size(run->stores, (int)run->stores->len - 1);
    }
    g_ptr_array_add(run->stores, store);
}

void copy_block(Run *run, Path *path, Term *to, Term *from, uint64_t size)
{
    Address target = address_split(to, 0);
    bool one_target = target.base->op != TERM_CHOOSE || !target.base->has_object;
    if (from && one_target && from->op == TERM_CHOOSE && from->has_object) {
        Path other = *path;
        copy_block(run, &other, to, from->a, size);
        copy_block(run, path, to, from->b, size);
        path->memory = memory_join(run, from->c, other.memory, path->memory);
    } else if (from && one_target) {
        path->memory = memory_copy(run, path->memory, target, address_split(from, 0), size);
    } else {
        g_autoptr(GPtrArray) nobody = g_ptr_array_new(), pointers = g_ptr_array_new();
        g_ptr_array_add(pointers, to);
        path->memory = memory_after_call(run, path->memory, nobody, pointers);
    }
}
