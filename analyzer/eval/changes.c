/*
 * The two questions of the memory model: may two accesses meet, and may a call modify a location?
 * The answer is yes unless it is shown to be no.
 */
#include "eval/log.h"

/* As of a node of the log, or of any. */
static bool is_reachable(const Object *object, const Memory *node)
{
    if (!object)
        return true;
    if (!object->entity)
        return object->escape && (!node || object->escape <= node->serial);
    return !(object->entity->traits & (TRAIT_MACHINE | TRAIT_STATE)) &&
           (object->entity->is_pointed_to || is_open(object->entity));
}

static bool is_shared(const Access *access)
{
    return access->flags & (IR_IN_UNION | IR_IN_WORD) ||
           (access->field && access->field->is_in_union);
}

/* Whether a pointer that names no field may lead to it. */
static bool is_bare_target(const Access *access)
{
    return !access->field || is_shared(access) || is_exposed(access->field);
}

/* Whether a write that names no field may hit it. */
static bool takes_bare_writes(const Access *access)
{
    return !access->field || is_shared(access) || is_open(access->field) ||
           gets_unnamed_values(access->field) || is_replaced_in_place(access->field);
}

bool may_overlap(const Access *a, const Access *b)
{
    return !a->field || !b->field || a->field == b->field || (is_shared(a) && is_shared(b));
}

/* What is taken for a table's entry is a copy at times, and then its address was given away. */
static bool is_shown_copy(const Access *access)
{
    return (access->role == ROLE_ENTRY || access->role == ROLE_RAW_ENTRY) &&
           (object_of(access->at.base) || (access->field && access->field->exposers->len));
}

static bool may_meet(const Access *read, const Access *written, const Memory *node)
{
    const Object *mine = object_of(read->at.base), *theirs = object_of(written->at.base);
    if ((mine && theirs) || !is_reachable(mine, node) || !is_reachable(theirs, node))
        return false;
    if (written->is_entry)
        return !written->field && is_shown_copy(read);
    if (read->field && written->field)
        return may_overlap(read, written);
    return read->field ? takes_bare_writes(read) : read->is_bytes || is_bare_target(written);
}

bool is_changeable(const Access *access)
{
    const Object *object = object_of(access->at.base);
    const Entity *variable = entity_of(object);
    if (variable)
        return !(variable->traits & (TRAIT_MACHINE | TRAIT_STATE)) &&
               !(variable->declared.flags & IR_READ_ONLY) && !access->is_entry;
    return !access->is_entry && is_reachable(object, NULL);
}

static bool any_code_may_change(const Memory *node, const Access *access)
{
    const Object *object = object_of(access->at.base);
    if (entity_of(object) ? !may_change(object->entity) : !is_reachable(object, node))
        return false;
    return !access->field || is_shared(access) || may_change(access->field);
}

static bool effects_reach(const Effects *effects, const Memory *node, const Access *access)
{
    const Object *object = object_of(access->at.base);
    if (entity_of(object) && effects_name(effects, object->entity))
        return true;
    if (!is_reachable(object, node))
        return false;
    if (!access->field || is_shared(access))
        return effects->writes_unnamed || effects->written->len;
    return effects_name(effects, access->field) ||
           (effects->writes_unnamed &&
            (is_open(access->field) || gets_unnamed_values(access->field)));
}

bool may_reach(const Memory *node, const Access *access)
{
    if (node->kind == LOG_WRITE)
        return may_meet(access, &node->write.access, node);
    if (node->kind == LOG_CALL)
        return node->call.effects ? effects_reach(node->call.effects, node, access)
                                  : any_code_may_change(node, access);
    if (node->kind == LOG_JOIN || node->kind == LOG_LOOP)
        return any_code_may_change(node, access);
    const Object *mine = object_of(access->at.base), *theirs = object_of(node->block.to.base);
    return !(mine && theirs) && is_reachable(mine, node) && is_reachable(theirs, node) &&
           takes_bare_writes(access);
}

static bool writes_field(const Given *given, const Access *access)
{
    for (unsigned i = 0; i < given->field_count; i++)
        if (given->fields[i] == access->field || is_shared(access))
            return true;
    if (!given->writes_unnamed || access->is_entry)
        return false;
    return is_shared(access) || gets_unnamed_values(access->field) || is_replaced(access->field) ||
           (given->writes_unseen && access->field->is_public);
}

bool overwrites(const Memory *call, const Access *access)
{
    const Entity *variable = entity_of(object_of(access->at.base));
    if (variable && (variable->traits & TRAIT_STATE || variable->declared.flags & IR_READ_ONLY))
        return false;
    for (const Given *given = call->call.given; given < call->call.given + call->call.given_count;
         given++)
        if (given->base == access->at.base && given->writes &&
            (given->writes_all || !access->field || writes_field(given, access)))
            return true;
    return false;
}
