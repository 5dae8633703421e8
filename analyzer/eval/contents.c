/* What a run finds in memory that it has not written. */
#include "eval/machine.h"

enum { MAX_WRITERS = 24 };

typedef struct Contents {
    Run *initializer;
    Memory *initial;
    /* All that the program writes here, worked out anew for each piece of work. */
    Value written, self;
    Term *is_written;
    unsigned generation, work;
    bool busy;
} Contents;

static Contents *contents_of(Program *program, Entity *entity)
{
    if (!entity->contents)
        entity->contents = ARENA_NEW(&program->arena, Contents, 0);
    return entity->contents;
}

static Run *kept_run(Program *program, Run *run)
{
    g_ptr_array_add(program->kept, run);
    return run;
}

Value unknown_contents(Run *run, const Access *access, const char *what, Entity *entity)
{
    Maker maker = maker_of(run);
    if (access->is_entry)
        return value_symbol(
            &maker, SYMBOL_ENTRY, access->width, ROLE_ENTRY,
            (Origin){.what = "an entry", .entity = access->field, .kind = access->kind});
    return value_symbol(&maker, SYMBOL_OPAQUE, access->width, access->role,
                        (Origin){.what = what, .entity = entity});
}

static Value initialized_value(Run *run, Entity *variable, const Access *access)
{
    Contents *contents = contents_of(run->program, variable);
    consult(run->program, variable, CONSULT_BODY);
    if (!contents->initializer) {
        Run *initializer = contents->initializer =
            kept_run(run->program, run_new(run->program, &(RunOptions){0}));
        Path path = {NULL,
                     memory_zero(initializer, NULL, (Address){.base = access->at.base},
                                 MAX(object_of(access->at.base)->size,
                                     variable->declared.size * UINT64_C(8))),
                     true};
        enter_function(initializer, &path,
                       ARENA_NEW(&initializer->arena, Frame, .function = variable));
        contents->initial = path.memory;
    }
    return memory_read(contents->initializer, contents->initial, access);
}

/* One symbol for each byte of a machine variable, the same in every run. */
static Term *machine_byte(Run *run, Entity *variable, int64_t index)
{
    Contents *contents = contents_of(run->program, variable);
    if (!contents->initializer)
        contents->initializer = kept_run(run->program, run_new(run->program, &(RunOptions){0}));
    Run *keeper = contents->initializer;
    Maker maker = maker_of(keeper);
    Key key = {.number = index};
    Term *byte = g_hash_table_lookup(keeper->machinery->reads, &key);
    if (!byte) {
        byte = value_symbol(&maker, SYMBOL_MACHINE, 8, ROLE_NONE, (Origin){.what = variable->name})
                   .term;
        key_insert(keeper, keeper->machinery->reads, key, byte);
    }
    const uint64_t *hidden = run->hidden ? g_hash_table_lookup(run->hidden, byte) : NULL;
    return hidden ? term_mask(byte, ~*hidden) : byte;
}

static Value machine_value(Run *run, Entity *variable, const Access *access)
{
    Maker maker = maker_of(run);
    Value whole = value_plain(term_constant(0, 64));
    unsigned skipped = access->at.offset & 7;
    for (unsigned bit = 0; bit < skipped + access->width && bit < 64; bit += 8)
        whole =
            value_insert(&maker, whole, bit,
                         value_plain(machine_byte(run, variable, (access->at.offset + bit) >> 3)));
    return value_plain(value_extract(&maker, whole, skipped, access->width).term);
}

static Value first_value(Run *run, Entity *variable, const Access *access)
{
    return variable ? initialized_value(run, variable, access)
                    : value_plain(term_constant(0, access->width));
}

/* Runs every writer. One that reads the location sees it as a loop's body sees what the loop
 * changes. */
static void collect_writes(Run *run, Entity *location, Entity *variable, Access access)
{
    Program *program = run->program;
    Contents *contents = contents_of(program, location);
    Maker maker = maker_of(kept_run(program, run_new(program, &(RunOptions){0})));
    if (variable && !access.field && variable->declared.size * 8 > access.width) {
        access.at.offset = 0;
        Term *any = term_symbol((Symbol){.class = SYMBOL_CHOICE},
                                g_bit_storage(variable->declared.size * 8 / access.width - 1));
        access.at.index = term_binary(IR_MUL, false, term_resize(any, false, access.at.base->width),
                                      term_constant(access.width / 8, access.at.base->width));
    }
    Value start = first_value(run, variable, &access);
    /* A field of one structure or another has no first value that its writers are sure to see. */
    Value seen = variable ? start
                          : value_symbol(&maker, SYMBOL_OPAQUE, access.width, access.role,
                                         (Origin){.what = "a field", .entity = location});
    contents->self = widen_begin(&maker, seen);
    ((Origin *)contents->self.term->symbol->owner)->what =
        intern_printf("%s, which is computed from itself", location->name);
    contents->busy = true;
    Value written = {0};
    Term *any = term_truth(false);
    EACH (Entity, writer, location->writers) {
        RunOptions options = {.state = run->options.state, .record = location};
        const Run *writing = kept_run(program, run_function(program, writer, &options));
        EACH (const Store, write, writing->writes) {
            Value value = value_resize(&maker, write->value, false, access.width);
            if (value.term == contents->self.term)
                continue; /* a copy brings no new value */
            Term *taken = term_and(new_choice(), guard_term(write->guard));
            written = written.term ? value_choose(&maker, taken, value, written) : value;
            any = term_or(any, taken);
        }
    }
    widen_end(&maker, contents->self, new_choice(), seen, written.term ? written : contents->self);
    contents->busy = false;
    contents->written = written.term ? written : start;
    contents->is_written = any;
    contents->generation = program->generation;
    contents->work = program->work;
}

/* Any value that the program writes to a variable or field, or the one that it starts with. */
static Value written_value(Run *run, Entity *location, Entity *variable, const Access *access)
{
    Contents *contents = contents_of(run->program, location);
    Maker maker = maker_of(run);
    if (contents->busy)
        return value_resize(&maker, contents->self, false, access->width);
    if (contents->generation != run->program->generation || contents->work != run->program->work ||
        contents->written.term->width != access->width)
        collect_writes(run, location, variable, *access);
    /* Whether the first value is ever used is not known, so its flags are no proof of a mistake. */
    Value start = first_value(run, variable, access);
    if ((start.flow || contents->written.flow) && !term_is(contents->is_written, 0)) {
        Origin origin = {.what = "a variable that is also written after its first value",
                         .entity = location};
        start = value_choose(&maker,
                             value_symbol(&maker, SYMBOL_OPAQUE, 1, ROLE_PROTECTION, origin).term,
                             start, contents->written);
    }
    return value_choose(&maker, contents->is_written, contents->written, start);
}

static bool has_function_writer(const Entity *location)
{
    EACH (const Entity, writer, location->writers)
        if (writer->class == ENTITY_FUNCTION)
            return true;
    return false;
}

static bool is_not_written_yet(const Run *run, const Entity *variable)
{
    if (!run->options.so_far || !(variable->declared.flags & IR_PRIVATE) || variable->escapes)
        return false;
    EACH (const Entity, writer, variable->writers)
        if (g_hash_table_contains(run->options.so_far, writer))
            return false;
    return true;
}

static Value variable_contents(Run *run, Entity *variable, const Access *access)
{
    const Value *state =
        run->options.state ? g_hash_table_lookup(run->options.state, variable) : NULL;
    Maker maker = maker_of(run);
    if (state)
        return value_extract(&maker, *state, (unsigned)access->at.offset & 63, access->width);
    if (variable->traits & TRAIT_MACHINE && !access->at.index)
        return machine_value(run, variable, access);
    if (!variable->body || variable->body->flags & IR_BROKEN || variable->class != ENTITY_VARIABLE)
        return unknown_contents(run, access, "a variable", variable);
    bool is_fixed = variable->declared.flags & IR_READ_ONLY || is_not_written_yet(run, variable) ||
                    (variable->traits & TRAIT_STATE && run->options.boots);
    Entity *location = access->field ? access->field : variable;
    bool all_writers_known =
        variable->traced &&
        (!variable->escapes || (access->field && location->traced && !location->escapes));
    if (is_fixed || (all_writers_known && !variable->writers->len &&
                     (!variable->escapes || !has_function_writer(location))))
        return initialized_value(run, variable, access);
    if (!all_writers_known || location->writers->len > MAX_WRITERS)
        return unknown_contents(run, access, "a variable", variable->traced ? location : variable);
    return written_value(run, location, variable, access);
}

Value initial_contents(Run *run, const Access *access)
{
    const Object *object = object_of(access->at.base);
    Entity *field = access->field;
    if (access->is_entry)
        return unknown_contents(run, access, NULL, NULL);
    if (object)
        return object->entity
                   ? variable_contents(run, object->entity, access)
                   : unknown_contents(run, access, "a variable that was not initialised", NULL);
    /* A structure that lives on a stack is best looked up in the caller that has it. */
    const Term *base = access->at.base;
    while (base->op == IR_ADD)
        base = base->a;
    const Origin *pointer = origin_of(base);
    bool from_caller = pointer && pointer->root;
    bool ask_caller = from_caller && (!field || program_on_stack(run->program, field));
    if (!ask_caller && field && field->traced && !field->escapes && field->writers->len &&
        field->writers->len <= MAX_WRITERS)
        return written_value(run, field, NULL, access);
    Value value =
        unknown_contents(run, access, field ? "a field" : "memory behind a pointer", field);
    if (ask_caller)
        ((Origin *)value.term->symbol->owner)->root = pointer->root;
    return value;
}
