#include "bind/situation.h"

Where where_of(const Program *program, Point point)
{
    const Entity *function = point.frame->function;

    return program_where(program, function,
                         point.instr ? point.instr->position : function->body->position);
}

bool is_accessor(const Program *program, const Entity *function)
{
    if (function->unit->is_model)
        return true;
    if (!entity_in_header(function))
        return false;
    bool knows_entries = function->may_store;
    for (uint32_t i = 0; i < function->body->slot_count; i++) {
        const IrSlot *slot = &entity_slots(function)[i];
        if (i < function->body->parameter_count &&
            value_role(program, slot->kind, slot->flags) == ROLE_ENTRY)
            return true;
        knows_entries |= is_flag_role(program->environment.roles[slot->kind]);
    }
    return !knows_entries;
}

Point store_site(const Program *program, const Store *store)
{
    Point point = store->point;
    while (point.frame && is_accessor(program, point.frame->function))
        point = (Point){point.frame->caller, point.frame->call};
    return point;
}

bool is_protection_field(const Entity *field)
{
    return field && field->traits & TRAIT_SLOT;
}

/* The address space is the one that the accessor, or the function that calls it, is given. */
bool is_private(const Situation *situation)
{
    const Program *program = situation->analysis->program;
    if (is_protection_field(situation->store->field) ||
        (situation->entry && is_protection_field(origin_of(situation->entry)->entity)))
        return true;
    const Frame *site = store_site(program, situation->store).frame;
    for (const Frame *frame = situation->frame; frame && site && frame != site->caller;
         frame = frame->caller) {
        const IrSlot *slots = entity_slots(frame->function);
        for (uint32_t i = 0; i < MIN(frame->function->body->parameter_count, frame->argument_count);
             i++) {
            if (target_role(program, slots[i].kind, slots[i].flags) != ROLE_SPACE ||
                term_is(frame->arguments[i].term, 0))
                continue;
            const Entity *space = addressed_entity(frame->arguments[i].term);
            return !space ||
                   !g_ptr_array_find(situation->analysis->model->kernel_spaces, space->name, NULL);
        }
    }
    return false;
}

const Ancestry *store_ancestry(const Situation *situation)
{
    const Ancestry *ancestry = value_ancestry(
        situation->store->value, ~situation->analysis->program->environment.frame_mask);
    /* Flags from a protection field are for a new entry, not an entry that is being changed. */
    const Origin *origin = ancestry ? origin_of(ancestry->entry) : NULL;
    return origin && is_protection_field(origin->entity) &&
                   origin->entity != situation->store->field
               ? NULL
               : ancestry;
}
