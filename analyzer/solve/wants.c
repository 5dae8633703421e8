#include "solve/wants.h"

#include "kbuild/layout.h"
#include "program/demand.h"
#include "program/effects.h"

void want_loaded(const Analysis *analysis, Entity *function)
{
    if (!function->body || may_be_overridden(function))
        loader_want_definition(analysis->loader, function->name);
    demand(function, DEMAND_LOADED);
}

static const char *record_word(const Entity *field)
{
    const char *record = ((const Entity *)field->containers->pdata[0])->name;
    return intern_printf("%.*s", (int)strcspn(record, "{"), record);
}

/* Whether the kernel's C files, of which there may be none to load, can name it. */
static bool has_users_out_of_sight(const Analysis *analysis, const Entity *location)
{
    if (!analysis->build->lacks_source || (location->body && location->unit->is_external))
        return false;
    if (location->class != ENTITY_FIELD)
        return true;
    const GArray *mentions = index_mentions(loader_index(analysis->loader), record_word(location));
    for (unsigned i = 0; i < mentions->len; i++)
        if (!lies_in_module(analysis->build, g_array_index(mentions, Mention, i).source->path))
            return true;
    return !mentions->len;
}

/* An initializer need not name the member. To give flags it needs the vocabulary, and so is loaded;
 * to give a plain number it needs at least the record's name. */
static bool want_field_users(const Analysis *analysis, const Entity *field)
{
    bool is_number =
        !(field->declared.flags & IR_TARGET) &&
        !is_flag_role(value_role(analysis->program, field->declared.kind, field->declared.flags));
    return loader_want_member_users(analysis->loader, strrchr(field->name, '.') + 1,
                                    is_number ? record_word(field) : NULL, BUDGET_WRITER_FILES);
}

void want_traced(const Analysis *analysis, Entity *entity)
{
    if (!can_be_traced(entity))
        return;
    bool is_loaded = true;
    if (entity->class == ENTITY_FUNCTION)
        want_loaded(analysis, entity);
    else if (entity->is_public && has_users_out_of_sight(analysis, entity))
        is_loaded = false;
    else if (entity->is_public)
        is_loaded = entity->class == ENTITY_FIELD
                        ? want_field_users(analysis, entity)
                        : loader_want_users(analysis->loader, entity->name, BUDGET_WRITER_FILES);
    demand(entity, is_loaded ? DEMAND_TRACED : DEMAND_GIVEN_UP);
}

static bool takes_space(const Entity *function)
{
    for (uint32_t i = 0; i < function->body->parameter_count; i++)
        if (target_role(function->program, entity_slots(function)[i].kind,
                        entity_slots(function)[i].flags) == ROLE_SPACE)
            return true;
    return false;
}

void want_kernel_space_givers(const Analysis *analysis)
{
    g_autoptr(GPtrArray) takers = g_ptr_array_new();
    EACH (Entity, entity, analysis->program->entities)
        if (entity->class == ENTITY_FUNCTION && entity->is_public && entity->body &&
            leads_to_store(entity) && takes_space(entity))
            g_ptr_array_add(takers, (void *)entity->name);
    EACH (const char, space, analysis->model->kernel_spaces)
        loader_want_users_of_both(analysis->loader, space, takers);
}
