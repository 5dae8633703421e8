/* A doubt is the condition that something unseen has changed memory. Where a verdict depends on
 * one, the log is searched for the code whose study would settle it. */
#include "eval/log.h"

typedef struct {
    const Access *access;
    Entity *location; /* the variable or field, if it has a name */
    DoubtCauses *causes;
    GHashTable *seen;
} Search;

Value choose_by_doubt(Run *run, const Memory *node, const Access *access, const char *what,
                      Value changed, Value unchanged)
{
    Maker maker = maker_of(run);
    Origin origin = {.what = what,
                     .entity =
                         access->field ? access->field : entity_of(object_of(access->at.base)),
                     .doubt = ARENA_NEW(&run->arena, Doubt, .node = node, .access = *access)};
    /* Whether two pointers meet is for those to tell who supply them. */
    if (node && node->kind < LOG_CALL)
        origin.root = supplier_of(written_base(node)) ? supplier_of(written_base(node))
                                                      : supplier_of(access->at.base);
    maker.point = node ? node->point : maker.point;
    return value_choose(&maker, value_symbol(&maker, SYMBOL_OPAQUE, 1, ROLE_NONE, origin).term,
                        changed, unchanged);
}

static void add_want(Entity **wants, Entity *entity)
{
    unsigned place = 0;
    while (place < MAX_WANTS && wants[place] && wants[place] != entity)
        place++;
    if (!over_budget(BUDGET_WANTS, place + 1))
        wants[place] = entity;
}

static void want(const Search *search, Entity *function)
{
    search->causes->is_near = true;
    if (can_be_traced(function))
        add_want(search->causes->to_trace, function);
}

/* Whether entering the callee is likely to tell more. Going on from a function that was itself
 * entered for a doubt, or after a name that many files use, could go on without end. */
static bool is_promising(const Search *search, const Memory *node, Entity *callee)
{
    const Entity *caller = node->point.invocation->function;
    const Object *object = object_of(search->access->at.base);
    if (!search->location)
        return object && !entity_in_header(callee) &&
               (node->call.effects || (callee->unit == caller->unit && !is_traced(caller)));
    if (node->call.effects && effects_name(node->call.effects, search->location))
        return true;
    if (node->call.effects && !is_open(search->location) && gets_unnamed_values(search->location))
        return true;
    return (!is_open(search->location) ||
            (callee->unit == caller->unit && !entity_in_header(callee) && !callee->is_public &&
             !is_traced(caller))) &&
           g_hash_table_contains(ways_to_write(search->location), callee);
}

/* Such as a list of callbacks. A call that only prints or waits is not worth loading. */
static bool is_given_object(const Memory *node)
{
    for (unsigned i = 0; i < node->call.given_count; i++)
        if (object_of(node->call.given[i].base))
            return true;
    return false;
}

static void weigh_call(const Search *search, const Memory *node)
{
    Entity *callee = node->call.callee, *caller = node->point.invocation->function,
           *location = search->location;
    bool is_closed = location ? !is_open(location) : object_of(search->access->at.base) != NULL;
    search->causes->is_near |= is_closed && !location;
    if (!callee || callee->class != ENTITY_FUNCTION) {
        Entity *target =
            location && is_closed ? g_hash_table_lookup(ways_to_write(location), caller) : NULL;
        if (target && target != caller && !is_traced(target))
            want(search, target);
    } else if (callee->body) {
        if (is_promising(search, node, callee))
            want(search, callee);
    } else if (is_closed && is_given_object(node) && !is_traced(caller) &&
               !(demands_on(callee) & DEMAND_LOADED)) {
        add_want(search->causes->to_load, callee);
    }
}

static bool covers(const Memory *node, const Access *access)
{
    const Access *written = &node->write.access;
    return node->kind == LOG_WRITE && term_is(node->condition, 1) &&
           written->at.base == access->at.base && written->at.index == access->at.index &&
           written->at.offset == access->at.offset && written->width >= access->width;
}

static void walk_back(const Search *search, const Memory *node)
{
    const Access *access = search->access;
    for (; node && !covers(node, access) && g_hash_table_add(search->seen, (void *)node) &&
           !over_budget(BUDGET_DOUBT_NODES, g_hash_table_size(search->seen));
         node = node->before) {
        if (node->kind == LOG_JOIN || node->kind == LOG_LOOP) {
            walk_back(search, node->kind == LOG_JOIN ? node->other : node->loop.back);
        } else if (node->kind == LOG_CALL && may_reach(node, access)) {
            weigh_call(search, node);
        } else if (node->kind != LOG_CALL && written_base(node) != access->at.base) {
            /* A variable's address was taken so that it could be written through a pointer. */
            const Object *object = object_of(access->at.base);
            search->causes->is_near |= object &&
                                       (!object->entity || object->entity->is_pointed_to) &&
                                       may_reach(node, access);
        }
    }
}

const DoubtCauses *explain_doubt(Doubt *doubt)
{
    DoubtCauses *causes = &doubt->causes;
    if (doubt->is_explained)
        return causes;
    doubt->is_explained = true;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    Entity *variable = entity_of(object_of(doubt->access.at.base));
    Entity *location = variable && !(variable->is_pointed_to && doubt->access.field)
                           ? variable
                           : doubt->access.field;
    walk_back(&(Search){&doubt->access, location, causes, seen}, doubt->node);
    return causes;
}
