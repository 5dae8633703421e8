/*
 * The values that a program gives a variable or field, found by running its initializer and each of
 * its writers. Each read runs them anew, so that two reads are not taken to see the same write.
 */
#include "eval/evaluator.h"

/* A writer that reads the location sees it as a loop's body sees what the loop changes. */
typedef struct {
    Value seen, first;
    Address at;
} OwnRead;

typedef struct {
    Run *keeper;
    Run *initializer; /* from the current task, so that each task notes what it reads */
    Memory *initial;
    unsigned initializer_task;
    GArray *own_reads; /* OwnRead, while its writers run */
    const Entity *own_field;
} Contents;

Run *keeper_of(Entity *variable)
{
    Contents *contents = NOTE_OF(contents, variable, Contents);
    if (!contents->keeper)
        contents->keeper = program_own(variable->program,
                                       run_new(variable->program, &(RunOptions){0}), run_release);
    return contents->keeper;
}

Value initialized_value(Entity *variable, const Access *access)
{
    Contents *contents = NOTE_OF(contents, variable, Contents);
    if (contents->initializer_task != variable->program->task + 1) {
        Run *run = contents->initializer =
            run_keep(run_new(variable->program, &(RunOptions){.initializes = variable}));
        contents->initializer_task = variable->program->task + 1;
        Path path = {NULL,
                     memory_zero(run, NULL, (Address){.base = access->at.base},
                                 variable->declared.size * UINT64_C(8)),
                     true};
        enter_function(run, &path, ARENA_NEW(&run->arena, Invocation, .function = variable));
        contents->initial = path.memory;
    }
    Access trusting = *access;
    trusting.trusts = true;
    return memory_read(contents->initializer, contents->initial, &trusting);
}

/* Appends the writes. False if some could not be had. */
static bool run_writers(const Run *run, Entity *location, GPtrArray *writes)
{
    Program *program = run->program;
    if (over_budget(BUDGET_WRITERS, location->writers->len) ||
        over_budget(BUDGET_WRITER_RUNS, program->writer_runs += location->writers->len))
        return false;
    EACH (Entity, writer, location->writers) {
        RunOptions options = {.state = run->options.state, .record = location, .is_shallow = true};
        const Run *writing = run_keep(run_function(program, writer, &options));
        if (writing->unsound || writing->exhausted)
            return false;
        g_ptr_array_extend(writes, writing->writes, NULL, NULL);
    }
    return true;
}

/* Leaves out the writes to a variable's other fields. False if one changes only some of the bits.
 */
static bool keep_matching(GPtrArray *writes, const Access *access)
{
    for (unsigned i = writes->len; i-- > 0;) {
        const Write *write = writes->pdata[i];
        bool is_alike = write->field == access->field && write->value.term->width == access->width;
        if (is_alike && (write->field || (write->offset - access->at.offset) % access->width == 0))
            continue;
        if (write->field == access->field || !write->field || !access->field || write->overlaps)
            return false;
        g_ptr_array_remove_index(writes, i);
    }
    return true;
}

/* A field of one structure or another has no first value that its writers are sure to see. */
static OwnRead read_own(Run *run, Entity *location, Access access)
{
    Maker maker = maker_of(run);
    Address at = access.at;
    uint64_t count = location->declared.size * UINT64_C(8) / access.width;
    if (location->class == ENTITY_VARIABLE && !access.field && count > 1) {
        unsigned width = access.at.base->width;
        Term *any = term_symbol((Symbol){.class = SYMBOL_CHOICE}, g_bit_storage(count - 1));
        access.at.offset %= access.width;
        access.at.index = term_binary(IR_MUL, false, term_resize(any, false, width),
                                      term_constant(access.width / 8, width));
    }
    bool has_first = location->class == ENTITY_VARIABLE && !(access.field && access.at.index);
    Value first = has_first ? initialized_value(location, &access)
                            : unknown_contents(run, &access, "a field", location);
    Value seen = widen_begin(&maker, first);
    ((Origin *)seen.term->symbol->owner)->what =
        intern_printf("%s, which is computed from itself", location->name);
    return (OwnRead){seen, first, at};
}

typedef struct {
    const GArray *reads;
    const OwnRead *found;
    bool is_mixed;
} OwnSearch;

static void find_own(Term *term, G_GNUC_UNUSED uint64_t bits, void *data)
{
    OwnSearch *search = data;
    for (unsigned i = 0; term->symbol && i < search->reads->len; i++)
        if (g_array_index(search->reads, OwnRead, i).seen.term == term) {
            search->is_mixed |= search->found && search->found->seen.term != term;
            search->found = &g_array_index(search->reads, OwnRead, i);
        }
}

/* Each read may see what any of the writes makes of any other, so all are taken as one while that
 * is worked out. That holds only while no write mixes two of them. */
static void define_own_reads(const Maker *maker, GArray *reads, Value written)
{
    OwnRead *all = (OwnRead *)reads->data;
    for (unsigned i = 1; i < reads->len; i++)
        all[i].seen.term->symbol->definition = all[0].seen.term;
    for (unsigned i = 1; i < reads->len; i++)
        all[i].first = widen_whole(maker, all[0].seen, new_choice(), all[i].first,
                                   written.term ? written : all[0].seen);
    for (unsigned i = 1; i < reads->len; i++)
        widen_define(all[i].seen, all[i].first);
}

static void find_local(Term *term, G_GNUC_UNUSED uint64_t bits, void *found)
{
    *(bool *)found |= object_of(term) && !object_of(term)->entity;
}

/* A local variable of the writer's run is not the same object as any of this one. */
static bool has_local_address(Term *term)
{
    bool found = false;
    if (term->has_object)
        term_visit_sources(term, UINT64_MAX, find_local, &found);
    return found;
}

/* What the guard says of the machine alone. */
static Term *machine_part(const Guard *guard)
{
    Term *part = term_truth(true);
    for (; guard; guard = guard->outer)
        part = guard->condition->has_unknown ? part : term_and(part, guard->condition);
    return part;
}

/* When a read of a variable is of the place that was written, as far as the latter is constant. */
static Term *when_same_place(const Write *write, const Access *access)
{
    Term *index = access->at.index;
    int64_t distance = write->offset - access->at.offset;
    if (write->index)
        return term_truth(true);
    return index ? term_binary(IR_EQ, false, index,
                               term_constant((uint64_t)(distance / 8), index->width))
                 : term_truth(!distance);
}

/* Moves those that are made from the location itself to `updates`, but for the copies of a field,
 * which bring no new value. False if some write is not understood. */
static bool sift_writes(const Entity *location, GPtrArray *writes, GPtrArray *updates,
                        const GArray *reads, bool *stays_in_place)
{
    for (unsigned i = 0; i < writes->len; i++) {
        Write *write = writes->pdata[i];
        OwnSearch search = {.reads = reads};
        term_visit_sources(write->value.term, UINT64_MAX, find_own, &search);
        if (search.is_mixed || has_local_address(write->value.term))
            return false;
        if (!search.found)
            continue;
        *stays_in_place &=
            search.found->at.index == write->index && search.found->at.offset == write->offset;
        g_ptr_array_remove_index(writes, i--);
        if (write->value.term != search.found->seen.term || location->class != ENTITY_FIELD)
            g_ptr_array_add(updates, write);
    }
    return true;
}

/* One of some writes: when a read sees it, and when it can, going by its place and the machine. */
typedef struct {
    Value value;
    Term *does, *can;
} SomeWrite;

static SomeWrite no_write(void)
{
    return (SomeWrite){{0}, term_truth(false), term_truth(false)};
}

/* Without `place`, a write is taken to reach each element of an array. */
static SomeWrite add_writes(const Maker *maker, SomeWrite all, const GPtrArray *writes,
                            const Access *place)
{
    EACH (const Write, write, writes) {
        Term *fits = place ? when_same_place(write, place) : term_truth(true);
        Term *taken = term_and(term_and(new_choice(), fits), guard_term(write->guard));
        all.value = all.value.term ? value_choose(maker, term_or(taken, term_not(all.can)),
                                                  write->value, all.value)
                                   : write->value;
        all.does = term_or(all.does, taken);
        all.can = term_or(all.can, term_and(fits, machine_part(write->guard)));
    }
    return all;
}

/* No value unless each write is a function of the machine alone. Any other might rest on the very
 * read that the result is to define. */
static Value with_fixed_writes(const Maker *maker, Value value, const GPtrArray *writes,
                               const Access *place)
{
    EACH (const Write, write, writes) {
        if (write->value.term->has_unknown || !value.term)
            return (Value){0};
        Term *can = term_and(when_same_place(write, place), machine_part(write->guard));
        value = value_choose(maker, term_and(new_choice(), can), write->value, value);
    }
    return value;
}

/* No value if the writes are not known; `start` if there is none. */
static SomeWrite collect(Run *run, Entity *location, const Access *access, Value start)
{
    Contents *contents = NOTE_OF(contents, location, Contents);
    Run *keeper = run_keep(run_new(run->program, &(RunOptions){0}));
    Maker maker = maker_of(keeper);
    g_autoptr(GArray) reads = contents->own_reads = g_array_new(false, false, sizeof(OwnRead));
    g_autoptr(GPtrArray) writes = g_ptr_array_new(), updates = g_ptr_array_new();
    OwnRead model = read_own(keeper, location, *access);
    g_array_append_val(reads, model);
    contents->own_field = access->field;
    bool is_whole = run_writers(run, location, writes) && keep_matching(writes, access);
    contents->own_reads = NULL;
    bool stays_in_place = location->class == ENTITY_VARIABLE;
    if (!is_whole || !sift_writes(location, writes, updates, reads, &stays_in_place))
        return no_write();

    const Access *place = stays_in_place ? access : NULL;
    SomeWrite all =
        add_writes(&maker, add_writes(&maker, no_write(), writes, place), updates, place);
    /* If each element is only made from itself, the one that is read starts from its own first
     * value, or from a fixed one that was written to it. */
    Value first = stays_in_place ? with_fixed_writes(&maker, start, writes, access) : (Value){0};
    for (unsigned i = 1; stays_in_place && i < reads->len; i++)
        g_array_index(reads, OwnRead, i).first = first.term ? first : start;
    define_own_reads(&maker, reads,
                     first.term ? add_writes(&maker, no_write(), updates, place).value : all.value);
    all.value = all.value.term ? all.value : start;
    return all;
}

Value written_value(Run *run, Entity *location, const Access *access, Value start)
{
    Contents *contents = NOTE_OF(contents, location, Contents);
    Maker maker = maker_of(run);
    if (contents->own_reads) {
        if (access->field != contents->own_field ||
            g_array_index(contents->own_reads, OwnRead, 0).seen.term->width != access->width)
            return (Value){0};
        OwnRead read = read_own(run, location, *access);
        g_array_append_val(contents->own_reads, read);
        return read.seen;
    }
    if (location->class == ENTITY_VARIABLE && !location->writers->len)
        return start;
    Value zero = value_plain(term_constant(0, access->width));
    if (!start.term)
        start = zero;
    else if (location->class == ENTITY_FIELD && (location->is_public || is_replaced(location)))
        start = value_choose(&maker, new_choice(), start, zero);
    SomeWrite written = collect(run, location, access, start);
    if (!written.value.term)
        return written.value;
    /* Whether the first value is ever used is not known, so its flags are no proof of a mistake. */
    if ((start.flow || written.value.flow) && !term_is(written.does, 0)) {
        Origin origin = {.what = "a variable that is also written after its first value",
                         .entity = location};
        Term *is_used = value_symbol(&maker, SYMBOL_OPAQUE, 1, ROLE_PROTECTION, origin).term;
        start = value_choose(&maker, term_or(is_used, term_not(written.can)), start, written.value);
    }
    return value_choose(&maker, written.does, written.value, start);
}
