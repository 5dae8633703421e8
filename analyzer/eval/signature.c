/* Digests of what runs learn about an entity. While they stay the same, so does a run's result. */
#include "eval/machine.h"

static Digest digest_entities(Digest digest, const GPtrArray *entities)
{
    EACH (const Entity, entity, entities)
        digest = digest_number(digest, entity->id);
    return digest_number(digest, entities->len);
}

/* What changes only when units are linked. */
static Digest linked_facts(const Program *program, Entity *entity)
{
    if (entity->facts_generation == program->generation)
        return entity->facts;
    IrSymbol declared = entity->declared;
    const uint64_t parts[] = {declared.size,
                              declared.flags,
                              declared.width,
                              declared.kind,
                              entity->escapes,

                              entity->may_store,
                              entity->is_namesake,
                              entity->body ? entity->body->flags + 1 : 0,
                              entity->body && entity->unit->is_model,
                              entity->reader ? entity->reader->id : 0,
                              entity->referrers->len > 0,
                              entity->class == ENTITY_FIELD && program_on_stack(program, entity)};
    entity->facts_generation = program->generation;
    return entity->facts = digest_entities(
               digest_entities(digest_bytes(entity->id, parts, sizeof parts), entity->writers),
               entity->pointers);
}

/* Lines count from the body's first, so that code which only moves stays the same. */
static void digest_body(const Program *program, Entity *entity)
{
    const IrBody *body = entity->body;
    Where start = program_where(program, entity, body->position);
    Digest digest =
        digest_text(digest_text(start.column, start.file), entity_string(entity, body->section));
    digest = digest_number(digest_number(digest, body->parameter_count),
                           entity->unit->ir->pointer_width);
    entity->last_line = start.line;
    for (uint32_t i = 0; i < body->slot_count; i++) {
        IrSlot slot = entity_slots(entity)[i];
        digest = digest_text(digest, entity_string(entity, slot.name));
        slot.name = slot.record = 0;
        digest = digest_bytes(digest, &slot, sizeof slot);
    }
    for (uint32_t i = 0; i < body->instr_count; i++) {
        IrInstr instr = entity_code(entity)[i];
        if (instr.name)
            digest = digest_text(digest, entity_string(entity, instr.name));
        if (IR_OPS[instr.op].a == OPERAND_SYMBOL) {
            digest = digest_number(digest, entity->unit->symbols[instr.a]->id);
            instr.a = 0;
        }
        if (instr.position.file == body->position.file && instr.position.line >= start.line) {
            entity->last_line = MAX(entity->last_line, instr.position.line);
            instr.position.line -= start.line - 1;
        } else if (instr.position.line) {
            digest = digest_text(digest, entity_string(entity, instr.position.file));
        }
        instr.name = instr.position.file = 0;
        digest = digest_bytes(digest, &instr, sizeof instr);
    }
    entity->digested = body;
    entity->body_digest = digest;
}

Digest entity_signature(Program *program, Entity *entity, unsigned kinds)
{
    uint64_t parts[] = {linked_facts(program, entity),
                        (uint64_t)(entity->followed | entity->traced << 1 | entity->given_up << 2),
                        0,
                        0,
                        0,
                        0};
    if (kinds & CONSULT_BODY && entity->body) {
        if (entity->digested != entity->body)
            digest_body(program, entity);
        parts[2] = entity->body_digest;
        for (unsigned i = 0; entity->loop_changes && i < entity->loop_changes->len; i++)
            parts[3] += g_array_index(entity->loop_changes, Digest, i);
    }
    if (kinds & CONSULT_BULK && entity->body)
        parts[4] = bulk_of(program, entity).size | (unsigned)bulk_of(program, entity).senses << 8;
    if (kinds & CONSULT_REACH) {
        program_may_write(program, NULL, entity);
        parts[5] = entity->reach_digest;
    }
    return digest_bytes(kinds, parts, sizeof parts);
}

void program_begin_work(Program *program)
{
    EACH (Entity, entity, program->consulted)
        entity->consulted = 0;
    g_ptr_array_set_size(program->consulted, 0);
    for (unsigned i = 0; i < program->learned->len; i++) {
        LoopChange change = g_array_index(program->learned, LoopChange, i);
        if (!change.function->loop_changes)
            change.function->loop_changes = g_array_new(false, false, sizeof(Digest));
        if (!entity_has_loop_change(change.function, change.key))
            g_array_append_val(change.function->loop_changes, change.key);
    }
    g_array_set_size(program->learned, 0);
    program->work++;
}
