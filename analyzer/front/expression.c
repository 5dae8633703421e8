/* Expressions, one construct to a function. */
#include "front/lower.h"

typedef enum CXBinaryOperatorKind BinaryKind;

static const IrOp ARITHMETIC[] = {
    [CXBinaryOperator_Mul] = IR_MUL, [CXBinaryOperator_MulAssign] = IR_MUL,
    [CXBinaryOperator_Div] = IR_DIV, [CXBinaryOperator_DivAssign] = IR_DIV,
    [CXBinaryOperator_Rem] = IR_REM, [CXBinaryOperator_RemAssign] = IR_REM,
    [CXBinaryOperator_Add] = IR_ADD, [CXBinaryOperator_AddAssign] = IR_ADD,
    [CXBinaryOperator_Sub] = IR_SUB, [CXBinaryOperator_SubAssign] = IR_SUB,
    [CXBinaryOperator_Shl] = IR_SHL, [CXBinaryOperator_ShlAssign] = IR_SHL,
    [CXBinaryOperator_Shr] = IR_SHR, [CXBinaryOperator_ShrAssign] = IR_SHR,
    [CXBinaryOperator_And] = IR_AND, [CXBinaryOperator_AndAssign] = IR_AND,
    [CXBinaryOperator_Xor] = IR_XOR, [CXBinaryOperator_XorAssign] = IR_XOR,
    [CXBinaryOperator_Or] = IR_OR,   [CXBinaryOperator_OrAssign] = IR_OR,
};

static bool is_pointer(const Shape *shape)
{
    return shape->class == SHAPE_POINTER || shape->class == SHAPE_ARRAY ||
           shape->class == SHAPE_FUNCTION;
}

static Operand lower_constant(Lowering *l, CXCursor cursor)
{
    uint64_t value = 0;
    if (!evaluate_constant(cursor, &value))
        return unsupported(l, cursor, "a size that is not constant");
    Operand result = constant(value, shape_of(l, cursor)->width);
    result.spelled = cursor;
    return result;
}

static Operand lower_reference(Lowering *l, CXCursor cursor)
{
    CXCursor declaration = clang_getCursorReferenced(cursor);
    if (declaration.kind != CXCursor_EnumConstantDecl)
        return load(l, variable_place(l, declaration), cursor);
    Operand result =
        constant((uint64_t)clang_getEnumConstantDeclValue(declaration), shape_of(l, cursor)->width);
    result.spelled = cursor;
    return result;
}

static Operand lower_parentheses(Lowering *l, CXCursor cursor)
{
    Operand value = lower_value(l, last_child(l, cursor));
    if (value.is_constant && value.kind && __builtin_popcountll(value.constant) == 1)
        value.is_marked |= in_marked_macro(l, cursor);
    return value;
}

static bool is_same_record(const Shape *a, const Shape *b)
{
    return b->canonical.kind == CXType_Record &&
           node_of(clang_getTypeDeclaration(a->canonical)) ==
               node_of(clang_getTypeDeclaration(b->canonical));
}

/* A pointer is converted, so that its type no longer tells what it points to. */
static void note_view(Lowering *l, Operand pointer, const Shape *target, const Shape *to)
{
    const Shape *viewed = to->class == SHAPE_POINTER ? target_of(l, to) : NULL;
    if (viewed ? target->kind != viewed->kind : to->class == SHAPE_INTEGER)
        address_of(l, (Place){.pointer = pointer, .shape = target, .kind = target->kind});
    bool can_write = viewed ? !points_to_const(l, to) : to->class == SHAPE_INTEGER;
    if (can_write && !(viewed && is_same_record(target, viewed)))
        mark_record(l, IR_EXPOSE_RECORD, pointer.instr, target);
}

static Operand lower_cast(Lowering *l, CXCursor cursor, CXCursor operand)
{
    const Shape *from = shape_of(l, operand), *to = shape_of(l, cursor);
    Operand value = lower_value(l, operand);
    if (from->class == SHAPE_OTHER || to->class == SHAPE_OTHER)
        return unknown(l, cursor, to, "a value that is not an integer");
    if (to->class == SHAPE_RECORD && from->class != SHAPE_RECORD)
        return unsupported(l, cursor, "a cast to a union");
    if (from->class == SHAPE_POINTER && !value.is_constant)
        note_view(l, value, target_of(l, from), to);
    return convert(l, value, from, to, cursor);
}

/* The caller has jumped to `otherwise` where the second arm applies. */
static Operand lower_arms(Lowering *l, CXCursor cursor, const Operand *first_value, CXCursor first,
                          CXCursor second, Label *otherwise)
{
    const Shape *shape = shape_of(l, cursor);
    if (!otherwise->used)
        return first_value ? *first_value : lower_value(l, first);
    if (!l->reachable) {
        place_label(l, otherwise);
        return lower_value(l, second);
    }
    bool has_value = shape->class != SHAPE_VOID;
    Place result = new_slot(l, shape->class >= SHAPE_RECORD ? pointer_shape(l) : shape, "");
    Label end = new_label(l);
    Operand value = first_value ? *first_value : lower_value(l, first);
    if (has_value)
        store(l, result, value, first);
    jump(l, &end);
    place_label(l, otherwise);
    value = lower_value(l, second);
    if (has_value)
        store(l, result, value, second);
    place_label(l, &end);
    return has_value ? load(l, result, cursor) : value;
}

static Operand lower_conditional(Lowering *l, CXCursor cursor)
{
    Children children = children_of(l, cursor);
    Label otherwise = new_label(l);
    lower_condition(l, children.items[0], false, &otherwise);
    return lower_arms(l, cursor, NULL, children.items[1], children.items[2], &otherwise);
}

/* a ?: b, whose children are a, a, a and b. */
static Operand lower_elvis(Lowering *l, CXCursor cursor, Children children)
{
    Label otherwise = new_label(l);
    Operand value = lower_value(l, children.items[0]);
    Operand converted =
        convert(l, value, shape_of(l, children.items[0]), shape_of(l, cursor), cursor);
    branch(l, complement(l, truth(l, value), (CXCursor){0}), &otherwise, cursor);
    return lower_arms(l, cursor, &converted, children.items[0], children.items[3], &otherwise);
}

/* In `a ?: b` the first operand shows again as the test, and as the value if that holds. */
static bool is_elvis(Children children)
{
    return children.count == 4 && clang_equalRanges(clang_getCursorExtent(children.items[0]),
                                                    clang_getCursorExtent(children.items[2]));
}

/* libclang has no kinds for these, so they are told apart by their children. */
static Operand lower_unexposed(Lowering *l, CXCursor cursor)
{
    Children children = children_of(l, cursor);
    bool all_expressions = true;
    for (unsigned i = 0; i < children.count; i++)
        all_expressions &= clang_isExpression(children.items[i].kind) != 0;
    /* An implicit cast starts where its operand does; a builtin does not. */
    bool has_operands = all_expressions && children.count;
    bool is_builtin =
        has_operands && !clang_equalLocations(clang_getCursorLocation(cursor),
                                              clang_getCursorLocation(children.items[0]));
    if (has_operands && children.count == 1 && !is_builtin)
        return lower_cast(l, cursor, children.items[0]);
    if (is_builtin && children.count > 1 && !is_elvis(children) &&
        shape_of(l, children.items[0])->class == SHAPE_POINTER)
        return lower_atomic_builtin(l, cursor, children);
    if (all_expressions && is_elvis(children))
        return lower_elvis(l, cursor, children);
    uint64_t value = 0;
    if (all_expressions && children.count == 3 && evaluate_constant(children.items[0], &value))
        return lower_value(l, children.items[value ? 1 : 2]); /* __builtin_choose_expr */
    if (evaluate_constant(cursor, &value))
        return lower_constant(l, cursor); /* offsetof, __builtin_types_compatible_p */
    return unsupported(l, cursor, "a compiler builtin");
}

/* The chosen arm is not marked, but it is the one that has the whole expression's type. */
static Operand lower_generic(Lowering *l, CXCursor cursor)
{
    Children children = children_of(l, cursor);
    unsigned matches = 0, chosen = 0;
    for (unsigned i = 1; i < children.count; i++)
        if (clang_equalTypes(clang_getCursorType(children.items[i]), clang_getCursorType(cursor))) {
            matches++;
            chosen = i;
        }
    uint64_t value = 0;
    if (matches == 1)
        return lower_value(l, children.items[chosen]);
    return evaluate_constant(cursor, &value) ? lower_constant(l, cursor)
                                             : unsupported(l, cursor, "an ambiguous _Generic");
}

static Operand lower_step(Lowering *l, CXCursor cursor, bool down, bool gives_old)
{
    CXCursor operand = last_child(l, cursor);
    const Shape *shape = shape_of(l, operand);
    Place place = lower_place(l, operand);
    Operand old = load(l, place, cursor), one = constant(1, old.width);
    Operand next = is_pointer(shape) ? advance(l, old, target_of(l, shape), one, shape, down)
                                     : binary(l, down ? IR_SUB : IR_ADD, false, old, one, cursor);
    if (shape->class == SHAPE_BOOL)
        next = resize(l, truth(l, next), false, shape->width);
    store(l, place, next, cursor);
    if (gives_old)
        return old;
    return place.bits ? load(l, place, cursor) : next;
}

static Operand lower_unary(Lowering *l, CXCursor cursor)
{
    enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(cursor);
    if (kind == CXUnaryOperator_Deref)
        return load(l, lower_place(l, cursor), cursor);
    if (kind >= CXUnaryOperator_PostInc && kind <= CXUnaryOperator_PreDec)
        return lower_step(l, cursor,
                          kind == CXUnaryOperator_PostDec || kind == CXUnaryOperator_PreDec,
                          kind <= CXUnaryOperator_PostDec);
    CXCursor operand = last_child(l, cursor);
    if (kind == CXUnaryOperator_AddrOf)
        return address_of(l, lower_place(l, operand));
    Operand value = lower_value(l, operand);
    switch (kind) {
    case CXUnaryOperator_Plus:
    case CXUnaryOperator_Extension:
        return value;
    case CXUnaryOperator_Minus:
        return binary(l, IR_SUB, false, constant(0, value.width), value, cursor);
    case CXUnaryOperator_Not:
        return complement(l, value, cursor);
    case CXUnaryOperator_LNot:
        return resize(l, complement(l, truth(l, value), (CXCursor){0}), false,
                      shape_of(l, cursor)->width);
    default:
        return unsupported(l, cursor, "a unary operator");
    }
}

void lower_condition(Lowering *l, CXCursor cursor, bool sense, Label *label)
{
    if (!l->reachable)
        return;
    cursor = strip(l, cursor, false);
    if (cursor.kind == CXCursor_UnaryOperator &&
        clang_getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_LNot) {
        lower_condition(l, last_child(l, cursor), !sense, label);
        return;
    }
    BinaryKind kind = cursor.kind == CXCursor_BinaryOperator
                          ? clang_getCursorBinaryOperatorKind(cursor)
                          : CXBinaryOperator_Invalid;
    if (kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr) {
        Children children = children_of(l, cursor);
        bool decides = kind == CXBinaryOperator_LOr;
        Label skip = new_label(l);
        lower_condition(l, children.items[0], decides, decides == sense ? label : &skip);
        lower_condition(l, children.items[1], sense, label);
        place_label(l, &skip);
        return;
    }
    Operand holds = truth(l, lower_value(l, cursor));
    branch(l, sense ? holds : complement(l, holds, (CXCursor){0}), label, cursor);
}

static Operand lower_logical(Lowering *l, CXCursor cursor)
{
    const Shape *shape = shape_of(l, cursor);
    Label fails = new_label(l), end = new_label(l);
    lower_condition(l, cursor, false, &fails);
    if (!fails.used || !l->reachable) {
        place_label(l, &fails);
        return constant(!fails.used, shape->width);
    }
    Place result = new_slot(l, shape, "");
    store(l, result, constant(1, shape->width), cursor);
    jump(l, &end);
    place_label(l, &fails);
    store(l, result, constant(0, shape->width), cursor);
    place_label(l, &end);
    return load(l, result, cursor);
}

static Operand lower_comparison(Lowering *l, BinaryKind kind, Operand a, Operand b, bool is_signed)
{
    CXCursor nowhere = {0};
    bool swap = kind == CXBinaryOperator_GT || kind == CXBinaryOperator_LE;
    bool negate =
        kind == CXBinaryOperator_LE || kind == CXBinaryOperator_GE || kind == CXBinaryOperator_NE;
    IrOp op = kind == CXBinaryOperator_EQ || kind == CXBinaryOperator_NE ? IR_EQ : IR_LT;
    b = resize(l, b, false, a.width);
    Operand result = binary(l, op, is_signed, swap ? b : a, swap ? a : b, nowhere);
    return negate ? complement(l, result, nowhere) : result;
}

static Operand lower_arithmetic(Lowering *l, CXCursor cursor, IrOp op, Operand a, const Shape *left,
                                Operand b, const Shape *right)
{
    if (left->class == SHAPE_OTHER || right->class == SHAPE_OTHER)
        return unknown(l, cursor, shape_of(l, cursor), "a value that is not an integer");
    if (is_pointer(left) && is_pointer(right))
        return binary(l, IR_DIV, true, binary(l, IR_SUB, false, a, b, cursor),
                      constant(MAX(target_of(l, left)->size, 1), a.width), cursor);
    if (is_pointer(left))
        return advance(l, a, target_of(l, left), b, right, op == IR_SUB);
    if (is_pointer(right))
        return advance(l, b, target_of(l, right), a, left, false);
    return binary(l, op, left->is_signed, a, resize(l, b, false, a.width), cursor);
}

static bool is_truth_value(Lowering *l, CXCursor cursor)
{
    cursor = strip(l, cursor, true);
    return shape_of(l, cursor)->class == SHAPE_BOOL ||
           (cursor.kind == CXCursor_UnaryOperator &&
            clang_getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_LNot);
}

static Operand mark_truth_mask(Lowering *l, Operand result, IrOp op, Children operands)
{
    for (unsigned i = 0; op == IR_AND && !result.is_constant && i < 2; i++) {
        if (!is_truth_value(l, operands.items[i]))
            continue;
        IrInstr *instr = emitted(l, result.instr);
        instr->flags |= IR_LOSSY;
        instr->kind = shape_of(l, operands.items[!i])->kind;
    }
    return result;
}

static Operand lower_binary(Lowering *l, CXCursor cursor)
{
    BinaryKind kind = clang_getCursorBinaryOperatorKind(cursor);
    if (kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr)
        return lower_logical(l, cursor);
    Children children = children_of(l, cursor);
    CXCursor left = children.items[0], right = children.items[1];
    if (kind == CXBinaryOperator_Assign) {
        Operand value = lower_value(l, right);
        Place place = lower_place(l, left);
        store(l, place, value, cursor);
        return place.bits ? load(l, place, cursor) : value;
    }
    Operand a = lower_value(l, left), b = lower_value(l, right);
    if (kind == CXBinaryOperator_Comma)
        return b;
    const Shape *shape = shape_of(l, left);
    if (kind >= CXBinaryOperator_LT && kind <= CXBinaryOperator_NE)
        return resize(l, lower_comparison(l, kind, a, b, shape->is_signed), false,
                      shape_of(l, cursor)->width);
    return mark_truth_mask(
        l, lower_arithmetic(l, cursor, ARITHMETIC[kind], a, shape, b, shape_of(l, right)),
        ARITHMETIC[kind], children);
}

static Operand lower_compound_assignment(Lowering *l, CXCursor cursor)
{
    static const Shape PROMOTED = {
        .class = SHAPE_INTEGER, .width = 32, .size = 4, .is_signed = true};
    Children children = children_of(l, cursor);
    IrOp op = ARITHMETIC[clang_getCursorBinaryOperatorKind(cursor)];
    const Shape *left = shape_of(l, children.items[0]), *right = shape_of(l, children.items[1]);
    Operand b = lower_value(l, children.items[1]);
    Place place = lower_place(l, children.items[0]);
    /* The right side already has the type in which C computes, except in a shift. */
    const Shape *common = right;
    if (is_pointer(left) || op == IR_SHL || op == IR_SHR)
        common = left->width < PROMOTED.width ? &PROMOTED : left;
    Operand a = convert(l, load(l, place, cursor), left, common, cursor);
    Operand value =
        mark_truth_mask(l, lower_arithmetic(l, cursor, op, a, common, b, right), op, children);
    value = convert(l, value, common, left, cursor);
    store(l, place, value, cursor);
    return place.bits ? load(l, place, cursor) : value;
}

Operand lower_value(Lowering *l, CXCursor cursor)
{
    switch (cursor.kind) {
    case CXCursor_IntegerLiteral:
    case CXCursor_CharacterLiteral:
    case CXCursor_UnaryExpr: /* sizeof, alignof */
        return lower_constant(l, cursor);
    case CXCursor_StringLiteral:
    case CXCursor_FloatingLiteral:
    case CXCursor_AddrLabelExpr:
        return emit(l, (IrInstr){.op = IR_UNKNOWN,
                                 .width = (uint8_t)shape_of(l, cursor)->width,
                                 .name = ir_add_string(l->ir, "a literal")});
    case CXCursor_DeclRefExpr:
        return lower_reference(l, cursor);
    case CXCursor_MemberRefExpr:
    case CXCursor_ArraySubscriptExpr:
    case CXCursor_CompoundLiteralExpr:
        return load(l, lower_place(l, cursor), cursor);
    case CXCursor_ParenExpr:
        return lower_parentheses(l, cursor);
    case CXCursor_CStyleCastExpr:
        return lower_cast(l, cursor, last_child(l, cursor));
    case CXCursor_UnexposedExpr:
        return lower_unexposed(l, cursor);
    case CXCursor_UnaryOperator:
        return lower_unary(l, cursor);
    case CXCursor_BinaryOperator:
        return lower_binary(l, cursor);
    case CXCursor_CompoundAssignOperator:
        return lower_compound_assignment(l, cursor);
    case CXCursor_ConditionalOperator:
        return lower_conditional(l, cursor);
    case CXCursor_GenericSelectionExpr:
        return lower_generic(l, cursor);
    case CXCursor_CallExpr:
        return lower_call(l, cursor, false);
    case CXCursor_StmtExpr:
        return lower_statement_expression(l, cursor);
    default:
        return unsupported(l, cursor, take_string(clang_getCursorKindSpelling(cursor.kind)));
    }
}
