#include "program/carriers.h"

#include "base/budgets.h"

static bool is_source(const Carriers *carriers, const IrInstr *instr)
{
    const Entity *function = carriers->arrival.function, *source = carriers->arrival.source;
    if (carriers->arrival.way == BY_NAME)
        return instr->op == IR_SYMBOL_ADDRESS && linked_symbol(function, instr->a) == source;
    if (carriers->arrival.way != FROM_HOLDER || (instr->op != IR_LOAD && instr->op != IR_GET))
        return false;
    return source->class == ENTITY_FIELD
               ? linked_field(function, instr) == source
               : instr->op == IR_LOAD && addressed_symbol(function, instr->a) == source;
}

static bool may_return(Entity *function, unsigned position, unsigned depth);

static bool is_given_back(const Carriers *carriers, const IrInstr *call)
{
    Entity *callee =
        call->op == IR_CALL ? linked_symbol(carriers->arrival.function, call->a) : NULL;
    for (unsigned i = 0; i < call->imm; i++) {
        const IrInstr *argument = call - call->imm + i;
        if (!carriers->values[argument->a] || argument->flags & IR_BY_ADDRESS)
            continue;
        if (callee && is_readable(callee) && i < callee->body->parameter_count
                ? may_return(callee, i, carriers->depth + 1)
                : call->flags & IR_POINTER)
            return true;
    }
    return false;
}

bool keeps_address(uint8_t op)
{
    return op == IR_ADD || op == IR_SUB || op == IR_AND || op == IR_OR;
}

static bool is_derived(const Carriers *carriers, const IrInstr *instr)
{
    if (instr->width < carriers->arrival.function->unit->ir->pointer_width)
        return false;
    if (instr->op == IR_GET)
        return carriers->slots[instr->a];
    if (carriers->arrival.is_exact)
        return false;
    if (instr->op == IR_CALL || instr->op == IR_CALL_POINTER)
        return !(instr->flags & IR_BY_ADDRESS) && !(instr->flags & IR_UNUSED) &&
               is_given_back(carriers, instr);
    return keeps_address(instr->op) && (carriers->values[instr->a] || carriers->values[instr->b]);
}

static bool exposes_source(const Carriers *carriers, const IrInstr *instr)
{
    const Entity *function = carriers->arrival.function;
    return carriers->arrival.way == BY_NAME &&
           (instr->op == IR_EXPOSE_FIELD || instr->op == IR_EXPOSE_RECORD) &&
           function->unit->links->members[instr->name] == carriers->arrival.source;
}

static bool mark(bool *flag)
{
    bool is_news = !*flag;
    *flag = true;
    return is_news;
}

/* Returns whether another round may find more. */
static bool spread(const Carriers *carriers)
{
    const Entity *function = carriers->arrival.function;
    bool again = false;
    for (uint32_t i = 0; i < function->body->instr_count; i++) {
        const IrInstr *instr = &carriers->code[i];
        if (exposes_source(carriers, instr))
            again |= mark(&carriers->values[instr->a]);
        else if (instr->op == IR_SET && carriers->values[instr->b] &&
                 (!instr->name || linked_slots(function)[instr->a].size <= sizeof(uint64_t)))
            again |= mark(&carriers->slots[instr->a]);
        else if (!carriers->values[i])
            carriers->values[i] = is_source(carriers, instr) || is_derived(carriers, instr);
    }
    return again;
}

static Carriers find_at_depth(Arrival arrival, unsigned depth)
{
    const IrBody *body = arrival.function->body;
    bool *marks = g_new0(bool, body->instr_count + body->slot_count + 1);
    Carriers carriers = {arrival, linked_code(arrival.function), marks, marks + body->instr_count,
                         depth};
    if (arrival.way == AS_PARAMETER)
        carriers.slots[arrival.position] = true;
    while (spread(&carriers)) {
    }
    return carriers;
}

Carriers find_carriers(Arrival arrival)
{
    return find_at_depth(arrival, 0);
}

void carriers_clear(Carriers *carriers)
{
    g_free(carriers->values);
}

static bool may_return(Entity *function, unsigned position, unsigned depth)
{
    if (over_budget(BUDGET_RETURN_DEPTH, depth))
        return true;
    g_auto(Carriers) carriers = find_at_depth(
        (Arrival){.function = function, .way = AS_PARAMETER, .position = position}, depth);
    bool returns = false;
    for (uint32_t i = 0; i < function->body->instr_count; i++)
        returns |= carriers.code[i].op == IR_RETURN && carriers.values[carriers.code[i].b];
    return returns;
}

/* The position of the parameter that a value is, if nothing changes that. Otherwise 64. */
static unsigned parameter_at(const Carriers *carriers, uint32_t value)
{
    const Entity *function = carriers->arrival.function;
    uint32_t slot = carriers->code[value].a;
    if (carriers->code[value].op != IR_GET || slot >= MIN(function->body->parameter_count, 64) ||
        linked_slots(function)[slot].flags & IR_IN_MEMORY)
        return 64;
    for (uint32_t i = 0; i < function->body->instr_count; i++)
        if (carriers->code[i].op == IR_SET && carriers->code[i].a == slot)
            return 64;
    return slot;
}

bool is_null(const Carriers *carriers, uint32_t value)
{
    return carriers->code[value].op == IR_CONST
               ? !carriers->code[value].imm
               : carriers->arrival.callbacks.null &&
                     has_bit(carriers->arrival.callbacks.null, parameter_at(carriers, value));
}

Entity *function_at(const Carriers *carriers, uint32_t value)
{
    const Callbacks *given = &carriers->arrival.callbacks;
    Entity *named = addressed_symbol(carriers->arrival.function, value);
    if (named)
        return named->class == ENTITY_FUNCTION ? named : NULL;
    return given->function && parameter_at(carriers, value) == given->position ? given->function
                                                                               : NULL;
}

/* Null pointers matter only beside a callback; noting them everywhere would multiply the visits. */
Callbacks callbacks_of(const Carriers *carriers, const IrInstr *call)
{
    Callbacks callbacks = {0};
    const IrInstr *arguments = call - call->imm;
    for (unsigned i = 0; i < MIN(call->imm, 64) && !carriers->arrival.is_exact; i++)
        if (function_at(carriers, arguments[i].a))
            callbacks = (Callbacks){function_at(carriers, arguments[i].a), i, 0};
    for (unsigned i = 0; callbacks.function && i < MIN(call->imm, 64); i++)
        callbacks.null |= (uint64_t)is_null(carriers, arguments[i].a) << i;
    return callbacks;
}
