/* Appends instructions, folding constants on the way. */
#include "front/lower.h"

Operand emit(Lowering *l, IrInstr instr)
{
    g_array_append_val(l->ir->instrs, instr);
    return (Operand){.width = instr.width, .instr = l->body.instr_count++};
}

Operand constant(uint64_t value, unsigned width)
{
    return (Operand){.is_constant = true, .width = width, .constant = value & low_bits(width)};
}

uint32_t use(Lowering *l, Operand operand)
{
    if (!operand.is_constant)
        return operand.instr;
    IrInstr instr = {.op = IR_CONST,
                     .width = (uint8_t)operand.width,
                     .imm = operand.constant,
                     .kind = operand.kind,
                     .flags = operand.is_marked ? IR_MARKED : 0};
    if (operand.kind && operand.spelled.kind) {
        instr.position = position_of(l, operand.spelled);
        const char *word = word_at(l, operand.spelled);
        instr.name = ir_add_string(l->ir, word);
        if (g_ptr_array_find(l->vocabulary->marked, word, NULL))
            instr.flags |= IR_MARKED;
    }
    return emit(l, instr).instr;
}

Operand unknown(Lowering *l, CXCursor cursor, const Shape *shape, const char *what)
{
    IrInstr instr = {.op = IR_UNKNOWN,
                     .width = (uint8_t)shape->width,
                     .name = ir_add_string(l->ir, what),
                     .position = position_of(l, cursor)};
    describe(l, shape, &instr.kind, &instr.flags);
    return emit(l, instr);
}

Operand unsupported(Lowering *l, CXCursor cursor, const char *what)
{
    Operand value = unknown(l, cursor, shape_of(l, cursor), what);
    g_array_index(l->ir->instrs, IrInstr, l->ir->instrs->len - 1).flags |= IR_UNSUPPORTED;
    return value;
}

static bool is_bitwise(IrOp op)
{
    return op == IR_AND || op == IR_OR || op == IR_XOR;
}

/* Flags that were written separately stay separate, so that a trace can name the right one. */
static bool keeps_apart(IrOp op, Operand a, Operand b)
{
    if (!is_bitwise(op) || !a.constant || !b.constant)
        return false;
    return a.is_marked || b.is_marked ||
           (a.kind && b.kind && a.spelled.kind && b.spelled.kind &&
            !written_together(a.spelled, b.spelled));
}

Operand binary(Lowering *l, IrOp op, bool is_signed, Operand a, Operand b, CXCursor cursor)
{
    bool compares = op == IR_EQ || op == IR_LT;
    uint64_t folded = 0;
    if (a.is_constant && b.is_constant && !keeps_apart(op, a, b) &&
        ir_fold(op, is_signed, a.width, a.constant, b.constant, &folded)) {
        if (compares)
            return constant(folded, 1);
        Operand result = is_bitwise(op) && (!a.constant || (!a.kind && b.kind)) ? b : a;
        result.constant = folded;
        result.is_marked &= is_bitwise(op);
        result.is_complement = op == IR_AND && a.is_complement && b.is_complement;
        if (op == IR_SHL && a.constant == 1 && b.spelled.kind)
            result.is_marked = g_ptr_array_find(l->vocabulary->marked, word_at(l, b.spelled), NULL);
        return result;
    }
    IrInstr instr = {.op = (uint8_t)op,
                     .width = (uint8_t)(compares ? 1 : a.width),
                     .flags = is_signed ? IR_SIGNED : 0};
    instr.a = use(l, a);
    instr.b = use(l, b);
    if (!compares && cursor.kind)
        instr.position = position_of(l, cursor);
    return emit(l, instr);
}

Operand complement(Lowering *l, Operand operand, CXCursor cursor)
{
    if (operand.is_constant && (!operand.kind || operand.width == 1)) {
        operand.constant ^= low_bits(operand.width);
        operand.is_complement = cursor.kind != 0;
        return operand;
    }
    IrInstr instr = {.op = IR_NOT, .width = (uint8_t)operand.width, .a = use(l, operand)};
    if (cursor.kind)
        instr.position = position_of(l, cursor);
    Operand result = emit(l, instr);
    result.is_complement = cursor.kind != 0;
    return result;
}

static Operand resize_with_loss(Lowering *l, Operand operand, IrKind kind, unsigned width,
                                CXCursor cursor)
{
    return emit(l, (IrInstr){.op = IR_RESIZE,
                             .width = (uint8_t)width,
                             .a = use(l, operand),
                             .flags = IR_LOSSY,
                             .kind = is_flag_kind(l, kind) ? kind : operand.kind,
                             .position = position_of(l, cursor)});
}

Operand narrow(Lowering *l, Operand operand, IrKind kind, unsigned width, CXCursor cursor)
{
    bool is_safe = operand.width <= width || !cursor.kind ||
                   (operand.is_constant && !(operand.kind && operand.constant >> width));
    return is_safe ? resize(l, operand, false, width)
                   : resize_with_loss(l, operand, kind, width, cursor);
}

Operand resize(Lowering *l, Operand operand, bool is_signed, unsigned width)
{
    if (operand.width == width)
        return operand;
    if (!operand.is_constant)
        return emit(l, (IrInstr){.op = IR_RESIZE,
                                 .width = (uint8_t)width,
                                 .a = operand.instr,
                                 .flags = is_signed ? IR_SIGNED : 0});
    operand.is_complement = false;
    if (is_signed)
        operand.constant = sign_extend(operand.constant, operand.width);
    operand.constant &= low_bits(width);
    operand.width = width;
    return operand;
}

Operand truth(Lowering *l, Operand operand)
{
    if (operand.width == 1)
        return operand;
    CXCursor nowhere = {0};
    return complement(l, binary(l, IR_EQ, false, operand, constant(0, operand.width), nowhere),
                      nowhere);
}

Operand convert(Lowering *l, Operand operand, const Shape *from, const Shape *to, CXCursor cursor)
{
    if (to->class == SHAPE_VOID)
        return operand;
    if (to->class == SHAPE_BOOL && from->class != SHAPE_BOOL)
        return resize(l, truth(l, operand), false, to->width);
    if (to->width < operand.width)
        operand = narrow(l, operand, from->kind, to->width, cursor);
    else if (to->width > operand.width && operand.is_complement && !from->is_signed)
        operand = resize_with_loss(l, operand, to->kind, to->width, cursor);
    else
        operand = resize(l, operand, from->is_signed, to->width);
    if (operand.is_constant && is_flag_kind(l, to->kind))
        operand.kind = to->kind;
    return operand;
}

Label new_label(Lowering *l)
{
    return (Label){.label = l->body.label_count++};
}

void place_label(Lowering *l, const Label *label)
{
    if (!label->used)
        return;
    emit(l, (IrInstr){.op = IR_LABEL, .a = label->label});
    l->reachable = true;
}

void end_path(Lowering *l, IrInstr instr)
{
    if (l->reachable)
        emit(l, instr);
    l->reachable = false;
}

void jump(Lowering *l, Label *label)
{
    label->used |= l->reachable;
    end_path(l, (IrInstr){.op = IR_JUMP, .a = label->label});
}

void branch(Lowering *l, Operand condition, Label *label, CXCursor cursor)
{
    if (condition.is_constant) {
        if (condition.constant)
            jump(l, label);
    } else if (l->reachable) {
        label->used = true;
        emit(l, (IrInstr){.op = IR_BRANCH,
                          .a = label->label,
                          .b = condition.instr,
                          .position = position_of(l, cursor)});
    }
}
