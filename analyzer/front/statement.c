/* Statements. Code that constants make dead is left out. */
#include "front/lower.h"

static bool is_case(CXCursor cursor)
{
    return cursor.kind == CXCursor_CaseStmt || cursor.kind == CXCursor_DefaultStmt;
}

static Label *label_of(Lowering *l, CXCursor statement)
{
    Label *label = g_hash_table_lookup(l->labels, node_of(statement));
    if (!label) {
        label = ARENA_ARRAY(&l->body_arena, Label, 1);
        *label = new_label(l);
        /* A goto may still follow. */
        label->used = statement.kind == CXCursor_LabelStmt;
        g_hash_table_insert(l->labels, node_of(statement), label);
    }
    return label;
}

static bool can_be_entered(Lowering *l, CXCursor cursor)
{
    if (!clang_isStatement(cursor.kind) || cursor.kind == CXCursor_DeclStmt)
        return false;
    if ((cursor.kind == CXCursor_LabelStmt || is_case(cursor)) && label_of(l, cursor)->used)
        return true;
    Children children = children_of(l, cursor);
    for (unsigned i = 0; i < children.count; i++)
        if (can_be_entered(l, children.items[i]))
            return true;
    return false;
}

static void lower_if(Lowering *l, CXCursor cursor)
{
    Children children = children_of(l, cursor);
    Label otherwise = new_label(l), end = new_label(l);
    lower_condition(l, children.items[0], false, &otherwise);
    lower_statement(l, children.items[1]);
    if (children.count > 2)
        jump(l, &end);
    place_label(l, &otherwise);
    if (children.count > 2)
        lower_statement(l, children.items[2]);
    place_label(l, &end);
}

typedef struct {
    CXCursor test_before, body, step, test_after; /* kind 0 where there is none */
} Loop;

static void lower_loop(Lowering *l, Loop loop)
{
    Label *outer_break = l->break_label, *outer_continue = l->continue_label;
    Label top = new_label(l), next = new_label(l), end = new_label(l);
    top.used = true;
    next.cleanups = end.cleanups = l->cleanups->len;
    place_label(l, &top);
    if (loop.test_before.kind)
        lower_condition(l, loop.test_before, false, &end);
    l->break_label = &end;
    l->continue_label = &next;
    lower_statement(l, loop.body);
    l->break_label = outer_break;
    l->continue_label = outer_continue;
    place_label(l, &next);
    Label *outer_end = l->stepped_end;
    l->stepped_end = &end;
    if (loop.step.kind)
        lower_statement(l, loop.step);
    l->stepped_end = outer_end;
    if (loop.test_after.kind)
        lower_condition(l, loop.test_after, true, &top);
    else
        jump(l, &top);
    place_label(l, &end);
}

static void lower_for(Lowering *l, CXCursor cursor)
{
    Children children = children_of(l, cursor);
    unsigned given = children.count - 1;
    unsigned present = given % 3 ? for_clauses(l, cursor) : (unsigned)low_bits(given);
    if ((unsigned)__builtin_popcount(present) != given) {
        unsupported(l, cursor, "a for statement whose clauses cannot be told apart");
        l->body.flags |= IR_BROKEN;
        return;
    }
    CXCursor clauses[3] = {0};
    for (unsigned i = 0, child = 0; i < 3; i++)
        if (has_bit(present, i))
            clauses[i] = children.items[child++];
    if (clauses[0].kind)
        lower_statement(l, clauses[0]);
    lower_loop(
        l, (Loop){.test_before = clauses[1], .body = children.items[given], .step = clauses[2]});
}

/* Jumps to each case of this switch in turn, and finds its default. */
static void dispatch(Lowering *l, CXCursor cursor, Operand value, bool is_signed, Label **fallback)
{
    if (!clang_isStatement(cursor.kind) || cursor.kind == CXCursor_SwitchStmt)
        return;
    Children children = children_of(l, cursor);
    CXCursor nowhere = {0};
    if (cursor.kind == CXCursor_DefaultStmt)
        *fallback = label_of(l, cursor);
    if (cursor.kind == CXCursor_CaseStmt) {
        uint64_t first = 0, last = 0;
        evaluate_constant(children.items[0], &first);
        evaluate_constant(children.items[children.count - 2], &last);
        Operand low = constant(first, value.width), high = constant(last, value.width);
        Operand hit =
            first == last
                ? binary(l, IR_EQ, false, value, low, nowhere)
                : complement(l,
                             binary(l, IR_OR, false,
                                    binary(l, IR_LT, is_signed, value, low, nowhere),
                                    binary(l, IR_LT, is_signed, high, value, nowhere), nowhere),
                             nowhere);
        branch(l, hit, label_of(l, cursor), cursor);
    }
    for (unsigned i = 0; i < children.count; i++)
        dispatch(l, children.items[i], value, is_signed, fallback);
}

static void lower_switch(Lowering *l, CXCursor cursor)
{
    Children children = children_of(l, cursor);
    Label *outer_break = l->break_label, end = new_label(l), *fallback = &end;
    dispatch(l, children.items[1], lower_value(l, children.items[0]),
             shape_of(l, children.items[0])->is_signed, &fallback);
    jump(l, fallback);
    end.cleanups = l->cleanups->len;
    l->break_label = &end;
    lower_statement(l, children.items[1]);
    l->break_label = outer_break;
    place_label(l, &end);
}

static void lower_declarations(Lowering *l, CXCursor cursor)
{
    Children children = children_of(l, cursor);
    for (unsigned i = 0; i < children.count; i++) {
        CXCursor variable = children.items[i];
        if (variable.kind != CXCursor_VarDecl || clang_Cursor_hasVarDeclGlobalStorage(variable))
            continue;
        CXCursor initializer = clang_Cursor_getVarDeclInitializer(variable);
        if (!clang_Cursor_isNull(initializer))
            lower_initializer(l, variable_place(l, variable), initializer);
        note_cleanup(l, variable);
    }
}

/* A record travels as its address, and so is copied out of the cleanups' reach. */
static Operand value_before_cleanups(Lowering *l, CXCursor cursor, unsigned kept)
{
    Operand value = lower_value(l, cursor);
    if (l->cleanups->len > kept && shape_of(l, cursor)->class == SHAPE_RECORD) {
        Place copy = new_slot(l, shape_of(l, cursor), "");
        store(l, copy, value, cursor);
        value = address_of(l, copy);
    }
    run_cleanups(l, kept);
    return value;
}

static void lower_return(Lowering *l, CXCursor cursor)
{
    CXCursor result = last_child(l, cursor);
    if (clang_Cursor_isNull(result)) {
        run_cleanups(l, 0);
        end_path(l, (IrInstr){.op = IR_LEAVE});
        return;
    }
    IrInstr instr = {.op = IR_RETURN,
                     .b = use(l, value_before_cleanups(l, result, 0)),
                     .position = position_of(l, cursor)};
    describe(l, shape_of(l, result), &instr.kind, &instr.flags);
    end_path(l, instr);
}

static void jump_anywhere(Lowering *l, CXCursor cursor)
{
    static const Shape CHOICE = {.class = SHAPE_INTEGER, .width = 1};
    for (unsigned i = 0; i < l->asm_targets->len; i++)
        branch(l, unknown(l, cursor, &CHOICE, "a computed jump"),
               label_of(l, g_array_index(l->asm_targets, CXCursor, i)), cursor);
}

/* Constraints are hidden. An operand that stays an lvalue is an output or lies in memory. */
static void lower_asm(Lowering *l, CXCursor cursor)
{
    Children operands = children_of(l, cursor);
    if (operands.count)
        l->body.flags |= IR_HAS_ASSEMBLY;
    for (unsigned i = 0; i < operands.count; i++) {
        CXCursor operand = strip(l, operands.items[i], false);
        bool is_lvalue = operand.kind == CXCursor_MemberRefExpr ||
                         operand.kind == CXCursor_ArraySubscriptExpr ||
                         (operand.kind == CXCursor_DeclRefExpr &&
                          clang_getCursorReferenced(operand).kind != CXCursor_EnumConstantDecl) ||
                         (operand.kind == CXCursor_UnaryOperator &&
                          clang_getCursorUnaryOperatorKind(operand) == CXUnaryOperator_Deref);
        if (!is_lvalue) {
            Operand value = lower_value(l, operand);
            /* It may write through a pointer that it is given. */
            const Shape *shape = shape_of(l, operand);
            if (!value.is_constant && shape->class == SHAPE_POINTER && !points_to_const(l, shape) &&
                target_of(l, shape)->class != SHAPE_FUNCTION) {
                mark_record(l, IR_EXPOSE_RECORD, value.instr, target_of(l, shape));
                emit(l, (IrInstr){.op = IR_CLOBBER,
                                  .a = value.instr,
                                  .position = position_of(l, cursor)});
            }
            continue;
        }
        Place place = lower_place(l, operand);
        if (!clang_isConstQualifiedType(place.shape->canonical) &&
            place.shape->class != SHAPE_FUNCTION)
            store(l, place, unknown(l, cursor, place.shape, "inline assembly"), cursor);
    }
    jump_anywhere(l, cursor);
}

static void lower_labelled(Lowering *l, CXCursor cursor)
{
    for (unsigned i = 0; i < l->asm_targets->len; i++)
        if (node_of(g_array_index(l->asm_targets, CXCursor, i)) == node_of(cursor))
            g_array_remove_index(l->asm_targets, i);
    place_label(l, label_of(l, cursor));
    if (last_child(l, cursor).kind == CXCursor_BreakStmt && l->break_label)
        label_of(l, cursor)->breaks_to = l->break_label->label + 1;
    lower_statement(l, last_child(l, cursor));
}

/* A macro that runs a statement once may step by going back to a break. That is no loop. */
static void lower_goto(Lowering *l, CXCursor cursor)
{
    Label *label = label_of(l, clang_getCursorReferenced(cursor));
    bool ends_loop = l->stepped_end && label->breaks_to == l->stepped_end->label + 1;
    run_cleanups_for_goto(l, clang_getCursorReferenced(cursor));
    jump(l, ends_loop ? l->stepped_end : label);
}

static void leave_for(Lowering *l, Label *label)
{
    run_cleanups(l, label->cleanups);
    jump(l, label);
}

static void lower_parts(Lowering *l, CXCursor cursor)
{
    Children children = children_of(l, cursor);
    for (unsigned i = 0; i < children.count; i++)
        lower_statement(l, children.items[i]);
}

static void lower_scope(Lowering *l, CXCursor cursor, void (*lower)(Lowering *l, CXCursor cursor))
{
    CXCursor outer = l->scope;
    unsigned kept = l->cleanups->len;
    l->scope = cursor;
    lower(l, cursor);
    end_scope(l, kept);
    l->scope = outer;
}

void lower_statement(Lowering *l, CXCursor cursor)
{
    if (!l->reachable && !can_be_entered(l, cursor))
        return;
    Children children = {0};
    switch (cursor.kind) {
    case CXCursor_CompoundStmt:
        lower_scope(l, cursor, lower_parts);
        break;
    case CXCursor_UnexposedStmt: /* one with an attribute */
        lower_parts(l, cursor);
        break;
    case CXCursor_IfStmt:
        lower_if(l, cursor);
        break;
    case CXCursor_WhileStmt:
        children = children_of(l, cursor);
        lower_loop(l, (Loop){.test_before = children.items[0], .body = children.items[1]});
        break;
    case CXCursor_DoStmt:
        children = children_of(l, cursor);
        lower_loop(l, (Loop){.body = children.items[0], .test_after = children.items[1]});
        break;
    case CXCursor_ForStmt:
        lower_scope(l, cursor, lower_for);
        break;
    case CXCursor_SwitchStmt:
        lower_switch(l, cursor);
        break;
    case CXCursor_CaseStmt:
    case CXCursor_DefaultStmt:
    case CXCursor_LabelStmt:
        lower_labelled(l, cursor);
        break;
    case CXCursor_GotoStmt:
        lower_goto(l, cursor);
        break;
    case CXCursor_IndirectGotoStmt:
        unsupported(l, cursor, "a computed goto");
        jump_anywhere(l, cursor);
        break;
    case CXCursor_BreakStmt:
        leave_for(l, l->break_label);
        break;
    case CXCursor_ContinueStmt:
        leave_for(l, l->continue_label);
        break;
    case CXCursor_ReturnStmt:
        lower_return(l, cursor);
        break;
    case CXCursor_DeclStmt:
        lower_declarations(l, cursor);
        break;
    case CXCursor_GCCAsmStmt:
        lower_asm(l, cursor);
        break;
    case CXCursor_CallExpr:
        lower_call(l, cursor, true);
        break;
    default:
        if (clang_isExpression(cursor.kind))
            lower_value(l, cursor);
    }
}

Operand lower_statement_expression(Lowering *l, CXCursor cursor)
{
    Children statements = children_of(l, last_child(l, cursor));
    const Shape *shape = shape_of(l, cursor);
    bool has_value = shape->class != SHAPE_VOID;
    if (!has_value) {
        lower_statement(l, last_child(l, cursor));
        return constant(0, shape->width);
    }
    CXCursor outer = l->scope, last = statements.items[statements.count - 1];
    unsigned kept = l->cleanups->len;
    l->scope = cursor;
    for (unsigned i = 0; i + 1 < statements.count; i++)
        lower_statement(l, statements.items[i]);
    for (; last.kind == CXCursor_LabelStmt; last = last_child(l, last))
        place_label(l, label_of(l, last));
    Operand value = value_before_cleanups(l, last, kept);
    g_array_set_size(l->cleanups, kept);
    l->scope = outer;
    return value;
}

typedef struct {
    GArray *labels;
    GHashTable *named;
} LabelSearch;

static enum CXChildVisitResult find_labels(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                           void *data)
{
    LabelSearch *search = data;
    if (cursor.kind == CXCursor_LabelStmt)
        g_array_append_val(search->labels, cursor);
    if (cursor.kind == CXCursor_GotoStmt)
        g_hash_table_add(search->named, node_of(clang_getCursorReferenced(cursor)));
    return clang_isStatement(cursor.kind) ? CXChildVisit_Recurse : CXChildVisit_Continue;
}

/* libclang hides the labels of an asm goto, so any later label that no goto names may be one. */
void find_asm_targets(Lowering *l, CXCursor body)
{
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    g_array_set_size(l->asm_targets, 0);
    clang_visitChildren(body, find_labels, &(LabelSearch){l->asm_targets, named});
    for (unsigned i = l->asm_targets->len; i-- > 0;)
        if (g_hash_table_contains(named, node_of(g_array_index(l->asm_targets, CXCursor, i))))
            g_array_remove_index(l->asm_targets, i);
}
