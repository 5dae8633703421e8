#include "program/scan.h"

#include "program/links.h"

static void add_last(GPtrArray *array, Entity *entity)
{
    if (!array->len || array->pdata[array->len - 1] != entity)
        g_ptr_array_add(array, entity);
}

static bool is_own_local(const Entity *owner, const IrInstr *instr)
{
    return instr->op == IR_SET || address_base(linked_code(owner), instr->a)->op == IR_SLOT_ADDRESS;
}

static void note_write(Entity *owner, const IrInstr *instr, Entity *location)
{
    if (!location || location == owner)
        return;
    add_last(location->writers, owner);
    location->is_rewritten |= owner->class == ENTITY_FUNCTION && !is_own_local(owner, instr);
}

static Entity *note_field(const Entity *owner, const IrInstr *instr)
{
    Entity *field = linked_field(owner, instr);
    if (field) {
        field->is_public |= !(instr->flags & IR_PRIVATE);
        field->is_in_union |= (instr->flags & IR_IN_UNION) != 0;
    }
    if (field && instr->op != IR_EXPOSE_FIELD) {
        field->declared.flags = instr->flags & IR_TARGET;
        field->declared.kind = instr->kind;
    }
    return field;
}

/* Of an IR_POINTS_TO. */
static bool is_outside_tables(const Entity *owner, const IrInstr *instr)
{
    const Entity *variable = addressed_symbol(owner, instr->a);
    if (instr->name)
        return !is_checked_field(linked_field(owner, instr));
    return is_own_local(owner, instr) ||
           (variable && variable->declared.size && variable->declared.size < IR_SMALLEST_TABLE);
}

static bool is_address_of_copy(const Entity *owner, uint32_t value, const IrInstr *use)
{
    for (const IrInstr *instr = &linked_code(owner)[value]; instr < use; instr++)
        if (instr->op == IR_POINTS_TO && instr->a == value)
            return is_outside_tables(owner, instr);
    return false;
}

static void note_arguments(Entity *owner, const IrInstr *call)
{
    owner->calls_accessor |= (linked_symbol(owner, call->a)->traits & TRAIT_ACCESSOR) != 0;
    for (unsigned i = 0; i < MIN(call->imm, 32); i++) {
        const IrInstr *argument = call - call->imm + i;
        if (target_role(owner->program, argument->kind, argument->flags) == ROLE_ENTRY &&
            is_address_of_copy(owner, argument->a, call))
            linked_symbol(owner, call->a)->given_copies |= 1U << i;
    }
}

static void note_store(Entity *owner, const IrInstr *instr)
{
    Entity *field = note_field(owner, instr);
    Role role = value_role(owner->program, instr->kind, instr->flags);
    note_write(owner, instr, field);
    if (instr->op == IR_STORE)
        note_write(owner, instr, addressed_symbol(owner, instr->a));
    Entity *holder = field || instr->op == IR_SET ? field : addressed_symbol(owner, instr->a);
    if (holder && target_role(owner->program, instr->kind, instr->flags) == ROLE_ENTRY)
        holder->points_to_copy |= is_address_of_copy(owner, instr->b, instr);
    owner->may_store |=
        field ? is_checked_field(field)
              : !is_own_local(owner, instr) && (role == ROLE_ENTRY || role == ROLE_RAW_ENTRY);
}

static void note_entry_address(Entity *owner, const IrInstr *instr)
{
    Role role = owner->program->environment.roles[instr->kind];
    bool is_entry = role == ROLE_ENTRY || role == ROLE_RAW_ENTRY;
    owner->shows_entry |= is_entry && is_outside_tables(owner, instr);
    owner->may_store |= is_checked_field(linked_field(owner, instr)) ||
                        (is_entry && !is_outside_tables(owner, instr));
}

/* Where flags have no type of their own, only the entry or protection that they came from tells. */
static bool is_made_of_flags(const Program *program, const IrInstr *code, const IrInstr *instr)
{
    if (is_flag_role(value_role(program, instr->kind, instr->flags)))
        return true;
    bool is_bitwise = instr->op == IR_AND || instr->op == IR_OR || instr->op == IR_XOR;
    return (is_bitwise && is_made_of_flags(program, code, &code[instr->b])) ||
           ((is_bitwise || instr->op == IR_RESIZE) &&
            is_made_of_flags(program, code, &code[instr->a]));
}

static void note_pointed_to(const Entity *owner, uint32_t value)
{
    Entity *symbol = addressed_symbol(owner, value);
    if (symbol)
        symbol->is_pointed_to = true;
}

static void note_operands(const Entity *owner, const IrInstr *instr)
{
    bool stays_on_spot = instr->op == IR_ADD || (instr->op >= IR_RESIZE && instr->op < IR_ARGUMENT);
    if (IR_OPS[instr->op].a == OPERAND_VALUE && !stays_on_spot)
        note_pointed_to(owner, instr->a);
    if (IR_OPS[instr->op].b == OPERAND_VALUE)
        note_pointed_to(owner, instr->b);
}

static Entity *record_of(const Entity *owner, IrString name)
{
    return linked_member(owner->program, owner->unit, name, ENTITY_RECORD);
}

static void scan_instruction(Entity *owner, const IrInstr *instr)
{
    owner->may_lose |=
        instr->flags & IR_LOSSY && is_made_of_flags(owner->program, linked_code(owner), instr);
    note_operands(owner, instr);
    switch (instr->op) {
    case IR_SYMBOL_ADDRESS:
    case IR_CALL:
        /* A function that gives its own address away may be called through it. */
        if (linked_symbol(owner, instr->a) != owner || instr->op != IR_CALL)
            add_last(linked_symbol(owner, instr->a)->referrers, owner);
        if (instr->op == IR_CALL)
            note_arguments(owner, instr);
        break;
    case IR_GET:
    case IR_LOAD:
        if (note_field(owner, instr) && instr->width == owner->unit->ir->pointer_width)
            add_last(linked_field(owner, instr)->referrers, owner);
        break;
    case IR_SET:
    case IR_STORE:
        note_store(owner, instr);
        break;
    case IR_COPY:
    case IR_ZERO:
    case IR_CLOBBER:
        note_write(owner, instr, addressed_symbol(owner, instr->a));
        break;
    case IR_POINTS_TO:
        note_entry_address(owner, instr);
        break;
    case IR_EXPOSE_FIELD:
        add_last(note_field(owner, instr)->exposers, owner);
        break;
    case IR_EXPOSE_RECORD:
        add_last(record_of(owner, instr->name)->exposers, owner);
        break;
    case IR_REPLACE_RECORD:
        note_write(owner, instr, record_of(owner, instr->name));
        break;
    default:
        break;
    }
}

static void scan_body(Entity *owner)
{
    for (uint32_t i = 0; i < owner->body->instr_count; i++)
        scan_instruction(owner, &linked_code(owner)[i]);
    for (uint32_t i = 0; i < owner->body->slot_count; i++)
        if (linked_slots(owner)[i].record)
            record_of(owner, linked_slots(owner)[i].record)->is_on_stack = true;
}

static void apply_substitutes(Program *program)
{
    EACH (Entity, entity, program->entities) {
        const Replacement *replacement =
            entity->class <= ENTITY_VARIABLE && !entity->is_namesake
                ? g_hash_table_lookup(program->substitutes, entity->name)
                : NULL;
        if (!replacement)
            continue;
        Entity *substitute = replacement->substitute;
        if (entity->class == ENTITY_VARIABLE &&
            !(entity->traits & TRAIT_STATE && replacement->which == REPLACE_MISSING))
            entity->reader = substitute;
        bool is_all_c = entity->body && !(entity->body->flags & IR_HAS_ASSEMBLY);
        if (entity->class != ENTITY_FUNCTION || entity->body == substitute->body ||
            (replacement->which == REPLACE_ASSEMBLY && is_all_c) ||
            (replacement->which == REPLACE_MISSING && entity->body))
            continue;
        if (!entity->body)
            g_ptr_array_add(program->unlinked, entity);
        entity->unit = substitute->unit;
        entity->body = substitute->body;
    }
}

void program_link(Program *program, GPtrArray *defined)
{
    apply_substitutes(program);
    program->generation += program->unlinked->len > 0;
    EACH (Entity, entity, program->unlinked) {
        /* The model's own functions count only in the place of those that they replace. */
        if (entity->unit->is_model && linked_symbol(entity, entity->body->symbol) == entity)
            continue;
        scan_body(entity);
        g_ptr_array_add(defined, entity);
    }
    g_ptr_array_set_size(program->unlinked, 0);
}
