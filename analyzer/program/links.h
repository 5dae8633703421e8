/* A body's code and names without the note that they were read. For this folder only: each answer
 * that it works out is noted as a whole. */
#pragma once

#include "program/demand.h"

typedef struct Links {
    Entity **symbols;
    Entity **members;     /* fields and records, by string */
    const char **paths;   /* by string */
    GHashTable *privates; /* name -> Entity */
} Links;

typedef struct {
    Entity *substitute;
    Replacing which;
} Replacement;

/* NULL for the empty name. */
Entity *linked_member(Program *program, const Unit *unit, IrString name, EntityClass class);

static inline const IrInstr *linked_code(const Entity *entity)
{
    return entity->unit->ir->instrs + entity->body->first_instr;
}

static inline const IrSlot *linked_slots(const Entity *entity)
{
    return entity->unit->ir->slots + entity->body->first_slot;
}

static inline Entity *linked_symbol(const Entity *owner, uint32_t symbol)
{
    return owner->unit->links->symbols[symbol];
}

static inline Entity *linked_field(const Entity *owner, const IrInstr *instr)
{
    return linked_member(owner->program, owner->unit, instr->name, ENTITY_FIELD);
}

static inline bool is_readable(const Entity *entity)
{
    return entity->body && !(entity->body->flags & IR_BROKEN) && !may_be_overridden(entity);
}

/* The instruction that an address is counted from. */
static inline const IrInstr *address_base(const IrInstr *code, uint32_t value)
{
    while (code[value].op == IR_ADD || code[value].op == IR_RESIZE)
        value = code[value].a;
    return &code[value];
}

/* The variable or function that an address is counted from, or NULL. */
static inline Entity *addressed_symbol(const Entity *owner, uint32_t value)
{
    const IrInstr *base = address_base(linked_code(owner), value);
    return base->op == IR_SYMBOL_ADDRESS ? linked_symbol(owner, base->a) : NULL;
}

static inline Digest digest_entities(Digest digest, const GPtrArray *entities)
{
    EACH (const Entity, entity, entities)
        digest = digest_number(digest, entity->id);
    return digest_number(digest, entities->len);
}
