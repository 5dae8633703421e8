/* Calls, and the compiler builtins that look like calls. */
#include "front/lower.h"

static bool is_one_of(const char *name, const char *const *names)
{
    return g_strv_contains(names, name);
}

/* Returns whether the builtin needs no call. */
static bool lower_builtin(Lowering *l, CXCursor cursor, const char *name, Operand *result)
{
    static const char *const TRANSPARENT[] = {"expect", "expect_with_probability", "assume_aligned",
                                              NULL};
    static const char *const UNEVALUATED[] = {"constant_p", "object_size", "dynamic_object_size",
                                              "classify_type", NULL};
    static const char *const FATAL[] = {"unreachable", "trap", NULL};
    const Shape *shape = shape_of(l, cursor);
    uint64_t value = 0;
    if (is_one_of(name, TRANSPARENT)) {
        *result = lower_value(l, clang_Cursor_getArgument(cursor, 0));
    } else if (is_one_of(name, FATAL)) {
        end_path(l, (IrInstr){.op = IR_STOP});
        *result = constant(0, shape->width);
    } else if (evaluate_constant(cursor, &value)) {
        *result = constant(value, shape->width);
    } else if (is_one_of(name, UNEVALUATED)) {
        *result = unknown(l, cursor, shape, "a compiler builtin");
    } else {
        return false;
    }
    return true;
}

static bool never_returns(CXCursor function)
{
    return strstr(take_string(clang_getTypeSpelling(clang_getCursorType(function))),
                  ") __attribute__((noreturn))") != NULL;
}

static IrInstr lower_argument(Lowering *l, CXCursor argument)
{
    const Shape *shape = shape_of(l, argument);
    IrInstr instr = {.op = IR_ARGUMENT, .a = use(l, lower_value(l, argument))};
    describe(l, shape, &instr.kind, &instr.flags);
    if (shape->class == SHAPE_RECORD || points_to_const(l, shape))
        instr.flags |= IR_READ_ONLY;
    return instr;
}

static const Shape *record_behind(Lowering *l, CXCursor pointer)
{
    const Shape *shape = shape_of(l, strip(l, pointer, true));
    bool points = shape->class == SHAPE_POINTER || shape->class == SHAPE_ARRAY;
    return points ? record_within(l, target_of(l, shape)) : NULL;
}

/* Clearing a record, or copying one of its type, brings no value that its fields do not have. */
static void note_replacement(Lowering *l, IrInstr *call, Children children,
                             const IrInstr *arguments)
{
    const Shape *to = record_behind(l, children.items[1]),
                *from = record_behind(l, children.items[2]);
    const IrInstr *second = emitted(l, arguments[2].a);
    bool clears = second->op == IR_CONST && !second->imm;
    if (to && (clears || (from && record_name(l, from) == record_name(l, to)))) {
        call->name = record_name(l, to);
        mark_record(l, IR_REPLACE_RECORD, arguments[1].a, to);
    }
}

Operand lower_call(Lowering *l, CXCursor cursor, bool unused)
{
    static const char BUILTIN[] = "__builtin_";
    Children children = children_of(l, cursor);
    CXCursor named = strip(l, children.items[0], true);
    CXCursor callee = named.kind == CXCursor_DeclRefExpr ? clang_getCursorReferenced(named)
                                                         : clang_getNullCursor();
    const Shape *shape = shape_of(l, cursor);
    IrInstr call = {.op = IR_CALL,
                    .imm = children.count - 1,
                    .width = (uint8_t)(shape->class == SHAPE_VOID ? 0 : shape->width),
                    .flags = unused ? IR_UNUSED : 0};
    Operand result;
    if (callee.kind == CXCursor_FunctionDecl) {
        const char *name = cursor_name(callee);
        if (g_str_has_prefix(name, BUILTIN) &&
            lower_builtin(l, cursor, name + strlen(BUILTIN), &result))
            return result;
        call.a = symbol_of(l, callee);
    } else {
        call.op = IR_CALL_POINTER;
        call.a = use(l, lower_value(l, children.items[0]));
    }
    IrInstr *arguments = ARENA_ARRAY(&l->body_arena, IrInstr, children.count);
    CXType type = target_of(l, shape_of(l, children.items[0]))->canonical;
    for (unsigned i = 1; i < children.count; i++) {
        arguments[i] = lower_argument(l, children.items[i]);
        if (type.kind == CXType_FunctionProto && (int)i > clang_getNumArgTypes(type))
            arguments[i].flags |= IR_VARIADIC;
    }
    if (call.op == IR_CALL && ir_block_function(cursor_name(callee), children.count - 1))
        note_replacement(l, &call, children, arguments);
    for (unsigned i = 1; i < children.count; i++)
        emit(l, arguments[i]);
    describe(l, shape, &call.kind, &call.flags);
    call.position = position_of(l, cursor);
    result = emit(l, call);
    if (shape->class != SHAPE_VOID)
        return result;
    if (call.op == IR_CALL && never_returns(callee))
        end_path(l, (IrInstr){.op = IR_STOP});
    return constant(0, shape->width);
}

Operand lower_atomic_builtin(Lowering *l, CXCursor cursor, Children operands)
{
    Operand code = unknown(l, cursor, shape_of(l, operands.items[0]), "a compiler builtin");
    IrInstr call = {.op = IR_CALL_POINTER,
                    .a = use(l, code),
                    .imm = operands.count,
                    .flags = IR_UNUSED,
                    .position = position_of(l, cursor)};
    IrInstr *arguments = ARENA_ARRAY(&l->body_arena, IrInstr, operands.count);
    for (unsigned i = 0; i < operands.count; i++)
        arguments[i] = lower_argument(l, operands.items[i]);
    for (unsigned i = 0; i < operands.count; i++)
        emit(l, arguments[i]);
    emit(l, call);
    return unsupported(l, cursor, "a compiler builtin");
}
