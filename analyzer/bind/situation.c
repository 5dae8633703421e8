#include "bind/situation.h"

#include "program/uses.h"

Where where_of(const Program *program, Point point)
{
    const Entity *function = point.invocation->function;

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
    while (point.invocation && is_accessor(program, point.invocation->function))
        point = (Point){point.invocation->caller, point.invocation->call};
    return point;
}

bool is_protection_field(const Entity *field)
{
    return field && field->traits & TRAIT_PROTECTION;
}

/* Whether the address of one of the kernel's spaces can reach the parameter, field or variable. */
static bool may_be_kernel_space(const Analysis *analysis, const Origin *origin)
{
    EACH (const char, name, analysis->model->kernel_spaces) {
        Entity *space = program_find(analysis->program, "", name);
        const Uses *uses = space ? uses_of_address(space) : NULL;
        if (uses && (origin->parameter ? g_hash_table_contains(uses->places, origin->parameter)
                                       : g_ptr_array_find(uses->holders, origin->entity, NULL)))
            return true;
    }
    return false;
}

typedef struct {
    const Analysis *analysis;
    Term *is_kernel;
} SpaceSearch;

static void add_space(Term *pointer, G_GNUC_UNUSED int64_t offset, Term *condition, void *data)
{
    SpaceSearch *search = data;
    const Entity *space = addressed_entity(pointer);
    Origin *origin = space ? NULL : (Origin *)origin_of(pointer);
    Term *is_kernel = term_truth(
        space && g_ptr_array_find(search->analysis->model->kernel_spaces, space->name, NULL));
    if (origin && !origin->is_kernel_space && may_be_kernel_space(search->analysis, origin))
        origin->is_kernel_space =
            term_symbol((Symbol){.class = SYMBOL_OPAQUE, .holds_flags = true, .owner = origin}, 1);
    if (origin && origin->is_kernel_space)
        is_kernel = origin->is_kernel_space;
    search->is_kernel = term_or(search->is_kernel, term_and(condition, is_kernel));
}

/* The address space is the one that the accessor, or the function that calls it, is given. */
Term *when_private(const Situation *situation)
{
    const Program *program = situation->analysis->program;
    if (is_protection_field(situation->store->field) ||
        (situation->entry && is_protection_field(origin_of(situation->entry)->entity)))
        return term_truth(true);
    const Invocation *site = store_site(program, situation->store).invocation;
    for (const Invocation *invocation = situation->invocation;
         invocation && site && invocation != site->caller; invocation = invocation->caller) {
        const IrSlot *slots = entity_slots(invocation->function);
        for (uint32_t i = 0;
             i < MIN(invocation->function->body->parameter_count, invocation->argument_count);
             i++) {
            if (target_role(program, slots[i].kind, slots[i].flags) != ROLE_SPACE ||
                term_is(invocation->arguments[i].term, 0))
                continue;
            SpaceSearch search = {situation->analysis, term_truth(false)};
            pointer_cases(invocation->arguments[i].term, 0, add_space, &search);
            return term_not(search.is_kernel);
        }
    }
    return term_truth(false);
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

GivenEntry entry_argument(const Call *call)
{
    const IrInstr *arguments = call->point.instr - call->argument_count;
    for (unsigned i = 0; i < call->argument_count; i++)
        if (value_role(call->callee->program, arguments[i].kind, arguments[i].flags) == ROLE_ENTRY)
            return (GivenEntry){call->arguments[i], arguments[i].kind, call->point};
    return (GivenEntry){0};
}

Point call_site(const Call *call)
{
    Point point = call->point;
    while (!(point.invocation->function->traits & TRAIT_WATCHED) ||
           !entity_in_header(point.invocation->function)) {
        if (!point.invocation->caller || !entity_in_header(point.invocation->function))
            return point;
        point = (Point){point.invocation->caller, point.invocation->call};
    }
    return (Point){0};
}

static Term *when_same_within(Term *one, Term *other, unsigned depth)
{
    one = term_undoubted(one);
    other = term_undoubted(other);
    if (one == other || (one->op != TERM_CHOOSE && other->op != TERM_CHOOSE) ||
        over_budget(BUDGET_CHOICE_DEPTH, depth + 1))
        return term_truth(one == other);
    if (one->op != TERM_CHOOSE)
        return when_same_within(other, one, depth);
    return term_choose(one->c, when_same_within(one->a, other, depth + 1),
                       when_same_within(one->b, other, depth + 1));
}

Term *when_same_entry(Term *one, Term *other)
{
    return when_same_within(one, other, 0);
}
