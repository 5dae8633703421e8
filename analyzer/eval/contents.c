/* What a run finds in memory that it has not written. */
#include "eval/evaluator.h"

Value unknown_contents(Run *run, const Access *access, const char *what, Entity *entity)
{
    Maker maker = maker_of(run);
    if (access->is_entry)
        return value_symbol(
            &maker, SYMBOL_ENTRY, access->width, ROLE_ENTRY,
            (Origin){.what = "an entry", .entity = access->field, .kind = access->kind});
    return value_symbol(
        &maker, SYMBOL_OPAQUE, access->width, access->role,
        (Origin){.what = what,
                 .entity = entity,
                 .is_untyped = access->flags & IR_POINTER &&
                               (may_point_to_copy(access) ||
                                run->program->environment.roles[access->target] != ROLE_ENTRY)});
}

/* One symbol for each byte of a machine variable, the same in every run. */
static Term *machine_byte(Run *run, Entity *variable, int64_t index)
{
    Run *keeper = keeper_of(variable);
    Maker maker = maker_of(keeper);
    Key key = {.number = index};
    Term *byte = g_hash_table_lookup(keeper->workspace->reads, &key);
    if (!byte) {
        byte = value_symbol(&maker, SYMBOL_MACHINE, 8, ROLE_NONE, (Origin){.what = variable->name})
                   .term;
        key_insert(keeper, keeper->workspace->reads, key, byte);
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

static bool is_not_written_yet(const Run *run, const Entity *variable)
{
    if (!run->options.so_far || !(variable->declared.flags & IR_PRIVATE) || variable->is_pointed_to)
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
    if (!variable->body || variable->body->flags & IR_BROKEN ||
        variable->class != ENTITY_VARIABLE || variable == run->options.initializes)
        return unknown_contents(run, access, "a variable", variable);
    if (variable->declared.flags & IR_READ_ONLY || is_not_written_yet(run, variable) ||
        (variable->traits & TRAIT_STATE && run->options.boots))
        return initialized_value(variable, access);
    /* What is written through pointers can still be told by the field's name. */
    Entity *location = is_traced(variable) && access->field && gets_unnamed_values(variable)
                           ? access->field
                           : variable;
    Value value = {0};
    if (is_traced(location) && !gets_unnamed_values(location))
        value = written_value(run, location, access, initialized_value(variable, access));
    return value.term ? value : unknown_contents(run, access, "a variable", location);
}

static bool has_known_writers(const Access *access)
{
    Entity *field = access->field;
    /* Numbers that no code writes are a device's or the firmware's. */
    return field && is_traced(field) &&
           (field->writers->len || field->declared.flags & IR_TARGET) &&
           !(is_flag_role(access->role) ? is_seen_to_get_unnamed_values
                                        : gets_unnamed_values)(field);
}

static Value field_contents(Run *run, const Access *access, const Entity *supplier)
{
    Entity *field = access->field;
    /* A structure that lives on a stack is best looked up in the caller that has it. */
    bool ask_caller =
        supplier &&
        (!field || (is_on_stack(field) &&
                    run->options.callers <
                        (access->flags & IR_POINTER ? CALLERS_MISSING : CALLERS_BEHIND_POINTER)));
    Value value = {0};
    if (!ask_caller && has_known_writers(access))
        value = written_value(run, field, access, (Value){0});
    if (value.term && gets_unnamed_values(field))
        return choose_by_doubt(run, NULL, access, "a record that unseen code is given",
                               unknown_contents(run, access, "a field", field), value);
    if (value.term)
        return value;
    value = unknown_contents(run, access, field ? "a field" : "memory behind a pointer", field);
    if (ask_caller)
        ((Origin *)value.term->symbol->owner)->root = supplier;
    return value;
}

Value initial_contents(Run *run, const Access *access)
{
    const Object *object = object_of(access->at.base);
    if (access->is_entry)
        return unknown_contents(run, access, NULL, NULL);
    if (entity_of(object))
        return variable_contents(run, object->entity, access);
    if (object && (access->trusts || !object->escape))
        return unknown_contents(run, access, "a variable that was not initialised", NULL);
    return field_contents(run, access, supplier_of(access->at.base));
}
