#include "solve/unseen.h"

#include "bind/probe.h"
#include "program/demand.h"
#include "solve/callers.h"
#include "solve/selected.h"

/* A pointer counts if the callee can write an entry through it. */
static bool carries_flags(const Program *program, const IrInstr *argument)
{
    if (argument->flags & IR_VARIADIC)
        return false;
    return is_flag_role(value_role(program, argument->kind, argument->flags)) ||
           (target_role(program, argument->kind, argument->flags) == ROLE_ENTRY &&
            !(argument->flags & IR_READ_ONLY));
}

/* NULL unless the instruction is a call that hands over flags. */
static Entity *taker_of(const Entity *caller, const IrInstr *instr)
{
    for (uint64_t i = 1; instr->op == IR_CALL && i <= instr->imm; i++) {
        if (!carries_flags(caller->program, instr - i))
            continue;
        Entity *callee = symbol_in(caller, instr->a);
        return ir_block_function(callee->name, (unsigned)instr->imm) ? NULL : callee;
    }
    return NULL;
}

static const char *why_missing(const Analysis *analysis, const Entity *function)
{
    const BoundSubstitute *stub = find_stub(analysis, function->name);
    if (stub && stub->problem)
        return intern_printf("its stub does not compile (%s)", stub->problem);
    return analysis->build->lacks_source ? "neither its source nor a stub is here"
                                         : "this build has no C code for it";
}

typedef struct {
    const Survey *survey;
    GHashTable *seen;
} Search;

/* Goes down the calls that hand flags on, and tells of the first that was not followed. What the
 * kernel's own files call and do not define is assembly, or is compiled away. */
static const char *find_unseen(const Search *search, Entity *function, bool from_module)
{
    const Analysis *analysis = search->survey->analysis;
    const char *reason =
        is_followed(function) ? NULL : g_hash_table_lookup(search->survey->cut_off, function);
    if (!function->body && from_module)
        reason = why_missing(analysis, function);
    if (reason)
        return intern_printf("what %s() does with the flags that it is given: %s", function->name,
                             reason);
    if (!function->body || is_selected(analysis, function) ||
        !g_hash_table_add(search->seen, function))
        return NULL;
    from_module &= entity_in_header(function) || function->unit->is_external;
    for (uint32_t i = 0; !reason && i < function->body->instr_count; i++) {
        Entity *taker = taker_of(function, &entity_code(function)[i]);
        reason = taker ? find_unseen(search, taker, from_module) : NULL;
    }
    return reason;
}

static void publish_call(const Analysis *analysis, Where call, const char *reason)
{
    add_note(analysis->results->limits, call, intern_printf("it is not known %s", reason));
    EACH (const Rule, rule, analysis->model->rules)
        EACH (const Check, check, rule->checks)
            if (check_applies(&analysis->binding, check, ON_STORE) && !is_comparison(check))
                results_add_verdict(analysis->results, call,
                                    (RuleVerdict){rule->id, VERDICT_UNKNOWN, reason});
}

static void look_at_call(const Survey *survey, const Entity *caller, const IrInstr *instr)
{
    Entity *taker = taker_of(caller, instr);
    if (!taker)
        return;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const char *reason = find_unseen(&(Search){survey, seen}, taker, caller->unit->is_external);
    if (reason)
        publish_call(survey->analysis, program_where(caller->program, caller, instr->position),
                     reason);
}

void publish_unseen_calls(const Survey *survey)
{
    EACH (Entity, function, survey->analysis->program->entities)
        if (function->class == ENTITY_FUNCTION && is_selected(survey->analysis, function) &&
            is_used(function))
            for (uint32_t i = 0; i < function->body->instr_count; i++)
                look_at_call(survey, function, &entity_code(function)[i]);
}
