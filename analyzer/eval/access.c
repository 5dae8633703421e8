/* Loads and stores through pointers, and which of them concern entries. */
#include "eval/evaluator.h"

typedef struct {
    Run *run;
    Memory *memory;
    Access access;
    Value value;
    const Guard *guard;
    Term *pointer;
    bool wrote_other; /* some case was no entry */
} Visit;

static unsigned offset_in(const Access *whole, Term *pointer, int64_t offset)
{
    return (unsigned)(address_split(pointer, offset).offset - whole->at.offset);
}

/* That the entry is present just when the one behind the pointer is, and the pointer is not null.
 */
static Term *agrees(const Visit *visit, Access access, Term *entry, Term *pointer, unsigned depth)
{
    uint64_t present = visit->run->program->environment.present_mask;
    access.at = address_split(pointer, 0);
    if (term_is(pointer, 0))
        return term_truth(false);
    if (pointer->op != TERM_CHOOSE || over_budget(BUDGET_CHOICE_DEPTH, depth + 1) ||
        (depth && is_known_table(visit->run, access.at.base)))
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
    Access access = locate(visit->run, visit->access, pointer, offset, false);
    Value value = memory_read(visit->run, visit->memory, &access);
    note_read_pointer(visit->run, &access, value.term);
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
} Writing;

/* An entry that is wider than a register is written in parts, of which only the sum is meant to be
 * seen. If that is an argument of the function, the argument keeps its history. */
static Value join_parts(Writing *write, const Access *access, unsigned offset, Value whole)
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
        first->point.invocation != store->point.invocation ||
        (first->part_mask ^ store->part_mask) != low_bits(access->width))
        return whole;
    write->completes = first;
    const Invocation *invocation = store->point.invocation;
    for (const Value *given = invocation->arguments;
         given < invocation->arguments + invocation->argument_count; given++)
        if (given->term->width == access->width &&
            value_extract(&maker, *given, offset, part->width).term == part &&
            value_extract(&maker, *given, lowest_bit(first->part_mask), first->part->width).term ==
                first->part)
            return *given;
    return whole;
}

void record_write(Run *run, const Guard *guard, const Access *access, Value value)
{
    const Entity *wanted = run->options.record;
    if (wanted && (access->field == wanted ||
                   (access->at.base && entity_of(object_of(access->at.base)) == wanted)))
        g_ptr_array_add(run->writes,
                        ARENA_NEW(&run->arena, Write, guard, value, access->field, access->at.index,
                                  access->at.offset, access->flags & (IR_IN_UNION | IR_IN_WORD)));
}

static void write_case(Term *pointer, int64_t offset, Term *condition, void *data)
{
    Writing *write = data;
    Visit *visit = &write->visit;
    Run *run = visit->run;
    Maker maker = maker_of(run);
    Access access = locate(run, visit->access, pointer, offset, true);
    Entity *variable = entity_of(object_of(access.at.base));
    Entity *location = access.field ? access.field : variable;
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
        Term *old = memory_read(run, visit->memory, &access).term,
             **replaced = &write->store.replaced;
        *replaced = *replaced && (*replaced)->width == old->width
                        ? term_choose(condition, old, *replaced)
                        : old;
        write->store.field = access.field;
        write->is_entry = term_or(write->is_entry, condition);
    } else {
        visit->wrote_other = true;
        note_stored_pointer(run, &access, location, value);
        if (location)
            value = value_pass(&maker, FLOW_WRITE, value, location);
    }
    Access named = access;
    named.field = access.field ? access.field : visit->access.field;
    record_write(run, guard_add(run, write->store.guard, condition), &named, value);
    access.is_entry &= !access.may_be_copy;
    visit->memory = memory_write(run, visit->memory, &access, condition, value);
}

void write_pointer(Run *run, Path *path, Value pointer, Access access, Value value)
{
    Writing write = {{.run = run, .memory = path->memory, .access = access, .value = value},
                     {.point = run->workspace->point, .guard = path->guard, .pointer = pointer},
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
