#include "solve/callers.h"

#include "program/demand.h"
#include "program/uses.h"
#include "solve/wants.h"

static void inform(Survey *survey, const Task *task, const GPtrArray *callers)
{
    EACH (Entity, caller, callers)
        if (g_hash_table_add(survey->informed,
                             GSIZE_TO_POINTER(digest_number(
                                 digest_number(task->function->id, caller->id), task->open_count))))
            enqueue(survey, caller, ascent_above(task));
}

/* A table of operations that travels as an argument is followed like a function that does. */
static void enqueue_indirect_callers(Survey *survey, const Task *task)
{
    const Uses *uses = uses_of_address(task->function);
    EACH (Entity, table, uses->tables) {
        demand(table, DEMAND_FOLLOWED);
        inform(survey, task, table->referrers);
    }
    inform(survey, task, uses->callers);
    g_autoptr(GPtrArray) holders = g_ptr_array_copy(uses->holders, NULL, NULL);
    EACH (Entity, holder, holders)
        if (is_open(holder) && !(holder->traits & TRAIT_STORE_HOOK))
            want_traced(survey->analysis, holder);
}

void ask_callers(Survey *survey, Task *task)
{
    Entity *function = task->function;
    bool has_outside_callers = function->is_public || entity_in_header(function);
    if (over_budget(BUDGET_CALLER_DEPTH, task->ascent.callers + 1) ||
        over_budget(task->is_promising ? BUDGET_CALLER_STEPS : BUDGET_UNLIKELY_CALLER_STEPS,
                    ascent_above(task).steps) ||
        over_budget(BUDGET_CHECK_STEPS, survey->steps)) {
        g_hash_table_insert(survey->cut_off, function, "its callers lie too many calls away");
        return;
    }
    if (!is_followed(function) && has_outside_callers &&
        !loader_want_users(survey->analysis->loader, function->name, BUDGET_CALLER_FILES))
        g_hash_table_insert(survey->cut_off, function, "too many files call it");
    demand(function, DEMAND_FOLLOWED);
    add_unique(survey->followed, task);
    EACH (Entity, referrer, function->referrers)
        enqueue(survey, referrer, ascent_above(task));
    if (function->is_pointed_to)
        enqueue_indirect_callers(survey, task);
}

void consider_definitions(Survey *survey)
{
    Analysis *analysis = survey->analysis;
    g_autoptr(GHashTable) is_new = g_hash_table_new(NULL, NULL);
    EACH (Entity, entity, analysis->defined) {
        g_hash_table_add(is_new, entity);
        if (entity->may_store || entity->shows_entry || entity->may_lose || entity->calls_accessor)
            enqueue(survey, entity, (Ascent){0});
    }
    g_ptr_array_set_size(analysis->defined, 0);
    EACH (const Task, task, survey->followed) {
        EACH (Entity, referrer, task->function->referrers)
            if (g_hash_table_contains(is_new, referrer))
                enqueue(survey, referrer, ascent_above(task));
        if (task->function->is_pointed_to)
            enqueue_indirect_callers(survey, task);
    }
}

static bool takes_address(const Entity *referrer, const Entity *function)
{
    for (uint32_t i = 0; i < referrer->body->instr_count; i++)
        if (entity_code(referrer)[i].op == IR_SYMBOL_ADDRESS &&
            symbol_in(referrer, entity_code(referrer)[i].a) == function)
            return true;
    return false;
}

static const char *why_unfinished(const Survey *survey, const GPtrArray *callers)
{
    EACH (const Entity, caller, callers) {
        const Task *task = tasks_of(survey, caller)[0];
        if (caller->body->flags & IR_BROKEN || (task && task->exhausted))
            return intern_printf("its caller %s() could not be followed within the budget",
                                 caller->name);
    }
    return NULL;
}

/* Whether each function that names the callback, or its table, was seen to get to calling it. */
static bool is_entered_by_all(const Survey *survey, const Entity *function, const Entity *given)
{
    EACH (const Entity, giver, given->referrers) {
        const Task *task = tasks_of(survey, giver)[0];
        if (giver != function && giver->class == ENTITY_FUNCTION && takes_address(giver, given) &&
            (!task || task->exhausted || !g_ptr_array_find(task->entered, function, NULL)))
            return false;
    }
    return true;
}

const char *why_pointer_uncovered(const Survey *survey, Entity *function)
{
    if (!function->is_pointed_to)
        return NULL;
    const Uses *uses = uses_of_address(function);
    bool is_covered = !uses->is_lost && (!uses->is_called_as_argument ||
                                         is_entered_by_all(survey, function, function));
    /* A field that no C code calls through is for assembly, or for the linker's tables. */
    EACH (const Entity, holder, uses->holders)
        is_covered &= !is_open(holder) && (holder->class != ENTITY_FIELD || uses->callers->len);
    EACH (const Entity, table, uses->tables)
        is_covered &= is_entered_by_all(survey, function, table);
    return is_covered ? why_unfinished(survey, uses->callers) : "it is called through a pointer";
}

const char *why_uncovered(const Survey *survey, Entity *function)
{
    const char *reason = why_pointer_uncovered(survey, function);
    reason = reason ? reason : why_unfinished(survey, function->referrers);
    return reason ? reason : g_hash_table_lookup(survey->cut_off, function);
}

bool is_used(Entity *function)
{
    g_autoptr(GPtrArray) users = g_ptr_array_new();
    g_ptr_array_add(users, function);
    EACH (const Entity, user, users) {
        if (!entity_in_header(user))
            return true;
        EACH (Entity, referrer, user->referrers)
            add_unique(users, referrer);
    }
    return false;
}

bool has_callers(Entity *function)
{
    EACH (Entity, referrer, function->referrers)
        if (referrer != function && referrer->class == ENTITY_FUNCTION && is_used(referrer))
            return true;
    return function->is_pointed_to && uses_of_address(function)->callers->len;
}
