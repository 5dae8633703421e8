/* Flags that a conversion drops. That is a loss once the value is taken for whole flags again. */
#include "eval/evaluator.h"

/* With no more possible bits than this, a value is a choice of flags, each of which is meant. */
enum { FEW_FLAGS = 8 };

static uint64_t lost_in(Value value)
{
    return value.flow ? value.flow->lost & low_bits(value.term->width) : 0;
}

static void record(Run *run, const Path *path, LossKind kind, Point point, Term *lost)
{
    if (!term_is(lost, 0))
        g_ptr_array_add(run->losses, ARENA_NEW(&run->arena, Loss, kind, point,
                                               run->workspace->point, path->guard, lost));
}

static Value settle(Run *run, const Path *path, Value value, uint64_t bits)
{
    if (!bits)
        return value;
    const Flow *loss = value.flow->loss;
    record(run, path, loss->op == IR_AND ? LOSS_COMPLEMENT : LOSS_NARROWING, loss->point,
           term_mask(loss->a.term, bits));
    Maker maker = maker_of(run);
    value = value_pass(&maker, FLOW_SAME, value, NULL);
    value.flow->lost = 0;
    value.flow->is_truncated = true;
    return value;
}

static Value drop(Run *run, Value result, Value from, uint64_t bits)
{
    bits &= term_possible_bits(from.term) & run->program->environment.flag_mask;
    if (!from.flow || !result.flow || !bits || result.flow->lost)
        return result;
    result.flow->lost = bits;
    result.flow->loss = ARENA_NEW(&run->arena, Flow, .op = result.flow->op, .a = from,
                                  .point = run->workspace->point);
    return result;
}

Value loss_convert(Run *run, const Path *path, Value value, const IrInstr *instr)
{
    Maker maker = maker_of(run);
    Value result = value_resize(&maker, value, instr->flags & IR_SIGNED, instr->width);
    if (!(instr->flags & IR_LOSSY) || instr->width >= value.term->width)
        return result;
    result = drop(run, result, value, ~low_bits(instr->width));
    return result.flow && __builtin_popcountll(term_possible_bits(value.term)) <= FEW_FLAGS
               ? settle(run, path, result, result.flow->lost)
               : result;
}

static Value after_and(Activation *a, const Path *path, const IrInstr *instr, Value result,
                       uint32_t one, uint32_t other)
{
    Run *run = a->run;
    Value flags = a->values[one], mask = a->values[other];
    const IrInstr *widening = &a->code[other];
    if (!flags.flow)
        return result;
    if (instr->flags & IR_LOSSY && term_possible_bits(mask.term) <= 1)
        record(run, path, LOSS_BOOL, run->workspace->point,
               term_mask(flags.term, run->program->environment.flag_mask & ~UINT64_C(1)));
    if (widening->op == IR_RESIZE && widening->flags & IR_LOSSY &&
        a->code[widening->a].width < widening->width) {
        if (result.flow)
            result.flow->lost = 0;
        return drop(run, result, flags, ~low_bits(a->code[widening->a].width));
    }
    /* A test for a flag that is gone. A mask of many bits clears others instead. */
    if (mask.flow && __builtin_popcountll(mask.term->ones) * 2 < mask.term->width)
        settle(run, path, flags, lost_in(flags) & mask.term->ones);
    return result;
}

Value loss_operate(Activation *a, const Path *path, const IrInstr *instr, Value result)
{
    Value left = a->values[instr->a], right = a->values[instr->b];
    if (instr->op == IR_AND)
        return after_and(a, path, instr, after_and(a, path, instr, result, instr->a, instr->b),
                         instr->b, instr->a);
    if (instr->op == IR_EQ && left.flow && right.flow) {
        settle(a->run, path, left, lost_in(left) & term_possible_bits(right.term));
        settle(a->run, path, right, lost_in(right) & term_possible_bits(left.term));
    }
    return result;
}

Value loss_assign(Run *run, const Path *path, Value value, Role role, bool in_memory)
{
    /* A bare number may be one half, and still get the other. */
    bool is_whole = is_flag_role(role) && (role != ROLE_RAW_ENTRY || in_memory);
    return is_whole ? settle(run, path, value, lost_in(value)) : value;
}
