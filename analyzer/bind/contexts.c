#include "bind/contexts.h"

enum { MAX_HELPER_DEPTH = 4 };

bool is_member(const NameSet *set, const Entity *function)
{
    return !function->is_namesake && pattern_occurs_interned(set->pattern, function->name);
}

static bool serves_within(const NameSet *context, const Entity *function, unsigned depth)
{
    if (depth == MAX_HELPER_DEPTH || !(function->declared.flags & IR_PRIVATE) ||
        function->escapes || !function->body || entity_in_header(function))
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
    for (const Frame *frame = situation->frame; frame; frame = frame->caller) {
        const Entity *function = frame->function;
        if (is_member(context, function) || (!frame->caller && serves_only(context, function)) ||
            (context->files->len &&
             (pattern_occurs_interned(context->file_pattern, function->image) ||
              pattern_occurs_interned(
                  context->file_pattern,
                  where_of(situation->analysis->program, (Point){frame, NULL}).file))))
            return true;
    }
    return false;
}

const char *situation_area(const Situation *situation)
{
    EACH (const NameSet, context, situation->analysis->model->contexts)
        if (context->area && is_within(situation, context))
            return context->area;
    return situation->store && is_private(situation) ? g_intern_static_string("user") : NULL;
}

Point area_point(const Situation *situation, Point site)
{
    for (Point point = site; point.frame; point = (Point){point.frame->caller, point.frame->call})
        EACH (const NameSet, context, situation->analysis->model->contexts)
            if (context->area && is_member(context, point.frame->function))
                return point;
    return site;
}
