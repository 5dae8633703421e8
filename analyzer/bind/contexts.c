#include "bind/contexts.h"

bool is_member(const NameSet *set, const Entity *function)
{
    return !function->is_namesake && pattern_occurs_interned(set->pattern, function->name);
}

static bool serves_within(const NameSet *context, const Entity *function, unsigned depth)
{
    if (!(function->declared.flags & IR_PRIVATE) || function->is_pointed_to || !function->body ||
        entity_in_header(function) || over_budget(BUDGET_CONTEXT_DEPTH, depth + 1))
        return false;
    EACH (const Entity, caller, function->referrers)
        if (!is_member(context, caller) && !serves_within(context, caller, depth + 1))
            return false;
    return function->referrers->len > 0;
}

bool serves_only(const NameSet *context, const Entity *function)
{
    return serves_within(context, function, 0);
}

bool is_within(const Situation *situation, const NameSet *context)
{
    for (const Invocation *invocation = situation->invocation; invocation;
         invocation = invocation->caller) {
        const Entity *function = invocation->function;
        if (is_member(context, function) ||
            (!invocation->caller && serves_only(context, function)) ||
            (context->files->len &&
             (pattern_occurs_interned(context->file_pattern, function->image) ||
              pattern_occurs_interned(
                  context->file_pattern,
                  where_of(situation->analysis->program, (Point){invocation, NULL}).file))))
            return true;
    }
    return false;
}

const char *situation_area(const Situation *situation)
{
    EACH (const NameSet, context, situation->analysis->model->contexts)
        if (context->area && is_within(situation, context))
            return context->area;
    return situation->store && !term_is(when_private(situation), 0) ? g_intern_static_string("user")
                                                                    : NULL;
}

Point area_point(const Situation *situation, Point site)
{
    for (Point point = site; point.invocation;
         point = (Point){point.invocation->caller, point.invocation->call})
        EACH (const NameSet, context, situation->analysis->model->contexts)
            if (context->area && is_member(context, point.invocation->function))
                return point;
    return site;
}
