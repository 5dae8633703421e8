#include "program/effects.h"

#include "base/budgets.h"
#include "program/demand.h"
#include "program/links.h"
#include "program/uses.h"

typedef struct {
    Effects effects;
    GHashTable *ways;
    unsigned generation, ways_generation;
} Known;

static const Effects *summary_of(Entity *function);

static void add_write(Effects *effects, const Entity *function, uint32_t address, Entity *field)
{
    Entity *variable = addressed_symbol(function, address);
    if (address_base(linked_code(function), address)->op == IR_SLOT_ADDRESS)
        return;
    if (variable)
        add_unique(effects->written, variable);
    if (field)
        add_unique(effects->written, field);
    effects->writes_unnamed |= !variable && !field;
}

static void add_call(Effects *effects, const Entity *function, const IrInstr *call)
{
    Entity *callee = linked_symbol(function, call->a);
    if (is_primitive(callee)) {
        for (const IrInstr *argument = call - call->imm; argument < call; argument++)
            if (argument->flags & IR_POINTER && !(argument->flags & IR_READ_ONLY))
                add_write(effects, function, argument->a, NULL);
        return;
    }
    const Effects *more = summary_of(callee);
    effects->is_unbounded |= more->is_unbounded;
    effects->writes_unnamed |= more->writes_unnamed;
    for (unsigned i = 0; !effects->is_unbounded && i < more->written->len; i++)
        add_unique(effects->written, more->written->pdata[i]);
}

static void add_instruction(Effects *effects, const Entity *function, const IrInstr *instr)
{
    switch (instr->op) {
    case IR_STORE:
        add_write(effects, function, instr->a, linked_field(function, instr));
        break;
    case IR_REPLACE_RECORD:
        add_write(effects, function, instr->a, function->unit->links->members[instr->name]);
        break;
    case IR_COPY:
    case IR_ZERO:
    case IR_CLOBBER:
        add_write(effects, function, instr->a, NULL);
        break;
    case IR_CALL:
        add_call(effects, function, instr);
        break;
    case IR_CALL_POINTER:
        effects->is_unbounded = true;
        break;
    default:
        break;
    }
}

static const Effects *summary_of(Entity *function)
{
    Program *program = function->program;
    Known *known = NOTE_OF(effects, function, Known);
    if (known->generation == program->generation)
        return &known->effects;
    Effects effects = {.written = known->effects.written};
    if (!effects.written)
        effects.written =
            program_own(program, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_set_size(effects.written, 0);
    /* This is what a recursive call sees. */
    known->generation = program->generation;
    known->effects = (Effects){.is_unbounded = true, .written = effects.written};
    if (!is_readable(function))
        return &known->effects;
    for (uint32_t i = 0; i < function->body->instr_count; i++) {
        add_instruction(&effects, function, &linked_code(function)[i]);
        if (effects.is_unbounded)
            return &known->effects;
    }
    effects.digest = digest_entities(1U + effects.writes_unnamed, effects.written);
    known->effects = effects;
    return &known->effects;
}

const Effects *primitive_effects(bool writes)
{
    static Effects both[2];
    if (!both[writes].written)
        both[writes] =
            (Effects){.writes_unnamed = writes, .written = g_ptr_array_new(), .digest = 1};
    return &both[writes];
}

const Effects *effects_of(Entity *function)
{
    note_read(function, READ_EFFECTS);
    return is_primitive(function) ? primitive_effects(true) : summary_of(function);
}

/* Whether the test holds for the field or record, or for a record around it. */
static bool holds_outwards(const Entity *member, bool (*test)(Entity *, const void *),
                           const void *data)
{
    /* Records of different files may share a name, and so seem to hold each other. */
    Entity *around[MAX_CONTAINERS] = {(Entity *)member};
    for (unsigned next = 0, count = 1; next < count; next++) {
        note_read(around[next], READ_FACTS);
        if (test(around[next], data))
            return true;
        for (unsigned i = 0; around[next]->containers && i < around[next]->containers->len; i++) {
            unsigned place = 0;
            while (place < count && around[place] != around[next]->containers->pdata[i])
                place++;
            count += place == count;
            if (over_budget(BUDGET_CONTAINERS, count))
                return true;
            around[place] = around[next]->containers->pdata[i];
        }
    }
    return false;
}

static bool is_listed(Entity *entity, const void *list)
{
    return g_ptr_array_find((GPtrArray *)list, entity, NULL);
}

bool effects_name(const Effects *effects, const Entity *location)
{
    return effects->written->len && holds_outwards(location, is_listed, effects->written);
}

static bool has_open_holder(const Uses *uses)
{
    EACH (const Entity, holder, uses->holders)
        if (is_open(holder))
            return true;
    return false;
}

static bool is_written_through_pointer(Entity *entity, const void *only_seen)
{
    if (entity->is_in_union)
        return true;
    if (entity->exposers ? !entity->exposers->len : !entity->is_pointed_to && !entity->writers->len)
        return false;
    const Uses *uses = uses_of_address(entity);
    if (entity->class == ENTITY_RECORD)
        return only_seen ? uses->writers->len > 0 : is_written_unnamed(uses);
    return is_written(uses) || uses->is_lost || has_open_holder(uses);
}

bool gets_unnamed_values(Entity *location)
{
    return holds_outwards(location, is_written_through_pointer, NULL);
}

bool is_seen_to_get_unnamed_values(Entity *field)
{
    return holds_outwards(field, is_written_through_pointer, field);
}

static bool has_exposers(Entity *member, G_GNUC_UNUSED const void *data)
{
    return member->exposers->len || member->is_in_union ||
           (member->class == ENTITY_RECORD && member->is_rewritten);
}

bool is_exposed(const Entity *field)
{
    return is_open(field) || holds_outwards(field, has_exposers, NULL);
}

static bool has_replacers(Entity *member, G_GNUC_UNUSED const void *data)
{
    return member->class == ENTITY_RECORD && member->writers->len;
}

bool is_replaced(const Entity *field)
{
    return holds_outwards(field, has_replacers, NULL);
}

static bool is_rewritten_record(Entity *member, G_GNUC_UNUSED const void *data)
{
    return member->class == ENTITY_RECORD && member->is_rewritten;
}

bool is_replaced_in_place(const Entity *field)
{
    return holds_outwards(field, is_rewritten_record, NULL);
}

static bool is_rewritten(Entity *entity, G_GNUC_UNUSED const void *data)
{
    return entity->is_rewritten;
}

/* Any file that knows a record can clear or copy it without naming a field. */
bool may_change(Entity *location)
{
    return (location->class == ENTITY_FIELD ? location->is_public : is_open(location)) ||
           holds_outwards(location, is_rewritten, NULL) || gets_unnamed_values(location);
}

bool is_on_stack(const Entity *field)
{
    const Entity *record = field->containers->pdata[0];
    note_read(record, READ_FACTS);
    return record->is_on_stack;
}

static bool add_writers(Entity *entity, const void *writers)
{
    g_ptr_array_extend((GPtrArray *)writers, entity->writers, NULL, NULL);
    if (entity->exposers ? entity->exposers->len : entity->is_pointed_to) {
        const Uses *uses = uses_of_address(entity);
        if (is_written(uses))
            g_ptr_array_extend((GPtrArray *)writers, uses->visited, NULL, NULL);
    }
    return false;
}

static void add_way(GHashTable *ways, GPtrArray *queue, Entity *function, Entity *target)
{
    if (function->class == ENTITY_FUNCTION && !g_hash_table_contains(ways, function)) {
        g_hash_table_insert(ways, function, target);
        g_ptr_array_add(queue, function);
    }
}

GHashTable *ways_to_write(Entity *location)
{
    Program *program = location->program;
    Known *known = NOTE_OF(effects, location, Known);
    note_read(location, READ_WAYS_TO_WRITE);
    if (known->ways_generation == program->generation)
        return known->ways;
    known->ways_generation = program->generation;
    if (!known->ways)
        known->ways =
            program_own(program, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
    g_hash_table_remove_all(known->ways);
    g_autoptr(GPtrArray) writers = g_ptr_array_new(), queue = g_ptr_array_new();
    program->derivations++;
    holds_outwards(location, add_writers, writers);
    EACH (Entity, writer, writers)
        add_way(known->ways, queue, writer, writer);
    EACH (Entity, function, queue) {
        if (over_budget(BUDGET_WRITER_CALLERS, queue->len))
            break;
        EACH (Entity, caller, function->referrers)
            add_way(known->ways, queue, caller, caller);
        for (unsigned i = 0; function->is_pointed_to && i < uses_of_address(function)->callers->len;
             i++)
            add_way(known->ways, queue, uses_of_address(function)->callers->pdata[i], function);
    }
    program->derivations--;
    return known->ways;
}

bool leads_to_store(Entity *function)
{
    Program *program = function->program;
    note_read(function, READ_WAY_TO_STORE);
    if (program->storing_generation != program->generation) {
        g_autoptr(GPtrArray) storers = g_ptr_array_new();
        EACH (Entity, entity, program->entities)
            if (entity->may_store)
                g_ptr_array_add(storers, entity);
        g_hash_table_unref(program->storing);
        program->storing = program_reaching(storers);
        program->storing_generation = program->generation;
    }
    return g_hash_table_contains(program->storing, function);
}
