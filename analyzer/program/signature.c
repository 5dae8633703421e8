#include "program/signature.h"

#include "program/demand.h"
#include "program/effects.h"
#include "program/links.h"
#include "program/outline.h"
#include "program/uses.h"

typedef struct {
    unsigned generation, last_line;
    Digest facts, code;
    const IrBody *body; /* that `code` is of */
} Signature;

/* What changes only when units are linked. */
static Digest linked_facts(const Entity *entity, Signature *known)
{
    if (known->generation == entity->program->generation)
        return known->facts;
    IrSymbol declared = entity->declared;
    const bool facts[] = {entity->is_public,          entity->is_pointed_to,
                          entity->is_rewritten,       entity->is_in_union,
                          entity->is_on_stack,        entity->points_to_copy,
                          entity->may_store,          entity->shows_entry,
                          entity->may_lose,           entity->calls_accessor,
                          entity->is_namesake,        entity->body && entity->unit->is_model,
                          entity->referrers->len > 0, entity->exposers && entity->exposers->len};
    const uint64_t parts[] = {declared.size,
                              declared.flags,
                              declared.width,
                              declared.kind,
                              entity->given_copies,
                              entity->body ? entity->body->flags + 1 : 0,
                              entity->body ? entity->body->parameter_count : 0,
                              entity->reader ? entity->reader->id : 0,
                              entity->containers ? digest_entities(0, entity->containers) : 0,
                              digest_bytes(entity->id, facts, sizeof facts)};
    known->generation = entity->program->generation;
    return known->facts = digest_entities(digest_bytes(0, parts, sizeof parts), entity->writers);
}

/* Lines count from the body's first, so that code which only moves stays the same. */
static void digest_body(const Entity *entity, Signature *known)
{
    const IrBody *body = entity->body;
    Where start = program_where(entity->program, entity, body->position);
    Digest digest =
        digest_text(digest_text(start.column, start.file), entity_string(entity, body->section));
    digest = digest_number(digest_number(digest, body->parameter_count),
                           entity->unit->ir->pointer_width);
    known->last_line = start.line;
    for (uint32_t i = 0; i < body->slot_count; i++) {
        IrSlot slot = linked_slots(entity)[i];
        digest = digest_text(digest, entity_string(entity, slot.name));
        slot.name = slot.record = 0;
        digest = digest_bytes(digest, &slot, sizeof slot);
    }
    for (uint32_t i = 0; i < body->instr_count; i++) {
        IrInstr instr = linked_code(entity)[i];
        if (instr.name)
            digest = digest_text(digest, entity_string(entity, instr.name));
        if (IR_OPS[instr.op].a == OPERAND_SYMBOL) {
            digest = digest_number(digest, linked_symbol(entity, instr.a)->id);
            instr.a = 0;
        }
        if (instr.position.file == body->position.file && instr.position.line >= start.line) {
            known->last_line = MAX(known->last_line, instr.position.line);
            instr.position.line -= start.line - 1;
        } else if (instr.position.line) {
            digest = digest_text(digest, entity_string(entity, instr.position.file));
        }
        instr.name = instr.position.file = 0;
        digest = digest_bytes(digest, &instr, sizeof instr);
    }
    known->body = body;
    known->code = digest;
}

static Digest digest_targets(Entity *caller)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    list_targets(caller, targets);
    return digest_entities(0, targets);
}

static Digest digest_ways(Entity *location)
{
    Digest sum = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, ways_to_write(location));
    for (void *function, *target; g_hash_table_iter_next(&each, &function, &target);)
        sum += digest_number(((const Entity *)function)->id, ((const Entity *)target)->id);
    return sum;
}

static Digest digest_part(Entity *entity, Signature *known, unsigned bit)
{
    switch (1U << bit) {
    case READ_FACTS:
        return digest_number(linked_facts(entity, known),
                             demands_on(entity) << 8 | table_held_by(entity).kind);
    case READ_CODE:
        if (entity->body && known->body != entity->body)
            digest_body(entity, known);
        return known->code + loop_changes_digest(entity);
    case READ_BULK:
        return entity->body ? bulk_of(entity).size | (unsigned)bulk_of(entity).senses << 8 : 0;
    case READ_EFFECTS:
        return effects_of(entity)->digest;
    case READ_USES:
        return uses_of_address(entity)->digest;
    case READ_TARGETS:
        return digest_targets(entity);
    case READ_WAYS_TO_WRITE:
        return digest_ways(entity);
    case READ_WAY_TO_STORE:
        return leads_to_store(entity);
    default:
        return uses_of_argument(entity, bit - FIRST_PARAMETER_BIT, false)->digest;
    }
}

Digest entity_signature(Entity *entity, uint32_t kinds)
{
    Signature *known = NOTE_OF(signatures, entity, Signature);
    Digest digest = kinds;
    entity->program->derivations++;
    for (; kinds; kinds &= kinds - 1)
        digest = digest_number(digest, digest_part(entity, known, lowest_bit(kinds)));
    entity->program->derivations--;
    return digest;
}

unsigned entity_last_line(const Entity *entity)
{
    return NOTE_OF(signatures, entity, Signature)->last_line;
}

void program_begin_task(Program *program)
{
    EACH (const Entity, entity, program->read)
        *kinds_read(entity) = 0;
    g_ptr_array_set_size(program->read, 0);
    for (unsigned i = 0; i < program->learned->len; i++)
        add_loop_change(g_array_index(program->learned, LoopChange, i));
    g_array_set_size(program->learned, 0);
    release_task(program);
    program->task++;
    program->writer_runs = 0;
}
