/* Lvalues: where they are, and reading and writing them. */
#include "front/lower.h"

static IrSlot *slot_at(Lowering *l, uint32_t slot)
{
    return &g_array_index(l->ir->slots, IrSlot, l->body.first_slot + slot);
}

static bool travels_as_address(const Shape *shape)
{
    return shape->class == SHAPE_RECORD || shape->class == SHAPE_ARRAY ||
           shape->class == SHAPE_FUNCTION;
}

Place new_slot(Lowering *l, const Shape *shape, const char *name)
{
    IrSlot slot = {.name = ir_add_string(l->ir, name),
                   .record = record_name(l, shape),
                   .size = (uint32_t)shape->size,
                   .width = (uint8_t)shape->width,
                   .flags = travels_as_address(shape) ? IR_IN_MEMORY : 0};
    describe(l, shape, &slot.kind, &slot.flags);
    if (points_to_const(l, shape))
        slot.flags |= IR_READ_ONLY;
    g_array_append_val(l->ir->slots, slot);
    return (Place){
        .is_slot = true, .slot = l->body.slot_count++, .shape = shape, .kind = shape->kind};
}

static Place pointed_to(Operand pointer, const Shape *shape)
{
    return (Place){.pointer = pointer, .shape = shape, .kind = shape->kind};
}

Place variable_place(Lowering *l, CXCursor declaration)
{
    const Shape *shape = shape_of(l, declaration);
    if (declaration.kind == CXCursor_FunctionDecl ||
        clang_Cursor_hasVarDeclGlobalStorage(declaration) == 1) {
        IrInstr instr = {.op = IR_SYMBOL_ADDRESS,
                         .width = (uint8_t)l->ir->pointer_width,
                         .a = symbol_of(l, declaration)};
        return pointed_to(emit(l, instr), shape);
    }
    Place *place = g_hash_table_lookup(l->slots, node_of(declaration));
    if (!place) {
        /* libclang gives an array parameter the type as written, not the pointer that it is. */
        if (declaration.kind == CXCursor_ParmDecl && shape->class >= SHAPE_ARRAY &&
            shape->class != SHAPE_OTHER)
            shape = pointer_shape(l);
        place = ARENA_ARRAY(&l->body_arena, Place, 1);
        *place = new_slot(l, shape, cursor_name(declaration));
        g_hash_table_insert(l->slots, node_of(declaration), place);
    }
    return *place;
}

/* Lets the evaluator know an entry when it is later reached in part, or through another type. */
static void note_kind(Lowering *l, Place place)
{
    const Shape *shape = place.shape;
    while (shape->class == SHAPE_ARRAY)
        place.kind = (shape = target_of(l, shape))->kind;
    if (is_flag_kind(l, place.kind) && shape->class <= SHAPE_WORD)
        emit(l, (IrInstr){.op = IR_POINTS_TO,
                          .a = use(l, place.pointer),
                          .imm = place.offset,
                          .width = (uint8_t)shape->width,
                          .kind = place.kind,
                          .name = place.field});
}

void mark_record(Lowering *l, IrOp op, uint32_t pointer, const Shape *record)
{
    if (!(record = record_within(l, record)))
        return;
    list_nestings(l, record);
    emit(l, (IrInstr){.op = (uint8_t)op, .a = pointer, .name = record_name(l, record)});
}

Place member_place(Lowering *l, Place record, const Field *field)
{
    Place member = record;
    member.offset += offset_within(l, field, record.shape);
    member.shape = field->shape;
    member.bits = field->bits;
    if (is_flag_kind(l, record.kind)) {
        /* The member that fills a wrapper such as an entry stands for the wrapper. */
        if (field->bits || field->shape->size != record.shape->size) {
            if (!record.is_slot)
                note_kind(l, record);
            member.kind = 0;
        }
        return member;
    }
    member.kind = field->shape->kind;
    member.flags |=
        (field->in_union ? IR_IN_UNION : 0) | (record.shape->class == SHAPE_WORD ? IR_IN_WORD : 0);
    if (field->name) {
        member.field = field->name;
        member.flags =
            (member.flags & (uint16_t)~IR_PRIVATE) | (field->is_private ? IR_PRIVATE : 0);
    }
    /* A whole table is not a list of values that the record keeps. */
    if (field->shape->class == SHAPE_ARRAY && field->shape->size >= IR_SMALLEST_TABLE &&
        is_flag_kind(l, target_of(l, field->shape)->kind))
        member.field = 0;
    return member;
}

Operand advance(Lowering *l, Operand pointer, const Shape *target, Operand index,
                const Shape *index_shape, bool backwards)
{
    CXCursor nowhere = {0};
    index = resize(l, index, index_shape->is_signed, pointer.width);
    index.kind = 0;
    if (target->size > 1)
        index = binary(l, IR_MUL, false, index, constant(target->size, index.width), nowhere);
    Operand moved = binary(l, backwards ? IR_SUB : IR_ADD, false, pointer, index, nowhere);
    if (!moved.is_constant)
        g_array_index(l->ir->instrs, IrInstr, l->ir->instrs->len - 1).flags |= IR_POINTER;
    return moved;
}

static Operand plain_address(Lowering *l, Place place)
{
    unsigned width = l->ir->pointer_width;
    if (place.is_slot) {
        slot_at(l, place.slot)->flags |= IR_IN_MEMORY;
        place.pointer =
            emit(l, (IrInstr){.op = IR_SLOT_ADDRESS, .width = (uint8_t)width, .a = place.slot});
    }
    if (!place.offset)
        return place.pointer;
    return binary(l, IR_ADD, false, place.pointer, constant(place.offset / 8, width),
                  (CXCursor){0});
}

Operand address_of(Lowering *l, Place place)
{
    Operand address = plain_address(l, place);
    if (place.field && !record_within(l, place.shape))
        emit(l, (IrInstr){.op = IR_EXPOSE_FIELD,
                          .a = use(l, address),
                          .name = place.field,
                          .flags = place.flags});
    place.pointer = address;
    place.offset = 0;
    note_kind(l, place);
    return address;
}

static IrInstr access_to(Lowering *l, Place place, IrOp on_slot, IrOp on_memory)
{
    IrInstr instr = {.op = (uint8_t)(place.is_slot ? on_slot : on_memory),
                     .width = (uint8_t)(place.bits ? place.bits : place.shape->width),
                     .a = place.is_slot ? place.slot : use(l, place.pointer),
                     .imm = place.offset,
                     .name = place.field,
                     .flags = place.flags};
    if (record_within(l, place.shape))
        instr.flags |= IR_IN_WORD;
    describe(l, place.shape, &instr.kind, &instr.flags);
    if (!(instr.flags & IR_TARGET))
        instr.kind = place.kind;
    return instr;
}

Operand load(Lowering *l, Place place, CXCursor cursor)
{
    if (travels_as_address(place.shape))
        return address_of(l, place);
    if (place.shape->class == SHAPE_OTHER || place.shape->class == SHAPE_VOID)
        return unknown(l, cursor, place.shape, "a value that is not an integer");
    IrInstr instr = access_to(l, place, IR_GET, IR_LOAD);
    if (!place.is_slot)
        instr.position = position_of(l, cursor);
    return resize(l, emit(l, instr), place.shape->is_signed, place.shape->width);
}

void store(Lowering *l, Place place, Operand value, CXCursor cursor)
{
    if (!place.is_slot)
        mark_record(l, IR_REPLACE_RECORD, use(l, place.pointer), place.shape);
    IrInstr instr = {.op = IR_COPY, .imm = place.shape->size * 8};
    if (travels_as_address(place.shape) || place.shape->class == SHAPE_OTHER) {
        instr.a = use(l, plain_address(l, place));
        instr.name = record_within(l, place.shape) ? record_name(l, place.shape) : 0;
        if (place.shape->class == SHAPE_OTHER)
            instr.op = IR_CLOBBER;
    } else {
        instr = access_to(l, place, IR_SET, IR_STORE);
        value = narrow(l, value, 0, instr.width, cursor);
        if (value.is_constant && is_flag_kind(l, place.kind))
            value.kind = place.kind;
    }
    instr.b = use(l, value);
    instr.position = position_of(l, cursor);
    emit(l, instr);
}

static Place lower_dereference(Lowering *l, CXCursor cursor)
{
    CXCursor pointer = last_child(l, cursor);
    const Shape *shape = shape_of(l, cursor);
    /* READ_ONCE() and its kin say *(T *)&x. Taking that as x keeps the field and the kind. */
    CXCursor inner = strip(l, pointer, true);
    if (inner.kind == CXCursor_UnaryOperator &&
        clang_getCursorUnaryOperatorKind(inner) == CXUnaryOperator_AddrOf) {
        CXCursor object = last_child(l, inner);
        const Shape *object_shape = shape_of(l, object);
        if (object_shape->size == shape->size && shape->class <= SHAPE_WORD &&
            object_shape->class <= SHAPE_WORD &&
            !record_within(l, object_shape) == !record_within(l, shape)) {
            Place place = lower_place(l, object);
            place.shape = shape;
            place.kind = place.kind ? place.kind : shape->kind;
            return place;
        }
    }
    return pointed_to(lower_value(l, pointer), shape);
}

static Place lower_member(Lowering *l, CXCursor cursor)
{
    CXCursor base = last_child(l, cursor);
    const Shape *shape = shape_of(l, base);
    bool arrow = shape->class == SHAPE_POINTER || shape->class == SHAPE_ARRAY;
    Place record =
        arrow ? pointed_to(lower_value(l, base), target_of(l, shape)) : lower_place(l, base);
    return member_place(l, record, field_of(l, clang_getCursorReferenced(cursor)));
}

static Place lower_subscript(Lowering *l, CXCursor cursor)
{
    Children children = children_of(l, cursor);
    bool swapped = shape_of(l, children.items[0])->class == SHAPE_INTEGER;
    CXCursor base = children.items[swapped], index = children.items[!swapped];
    const Shape *shape = shape_of(l, cursor);
    Place array = {0};
    CXCursor decayed =
        base.kind == CXCursor_UnexposedExpr ? strip(l, last_child(l, base), false) : base;
    if (decayed.kind == CXCursor_MemberRefExpr && shape_of(l, decayed)->class == SHAPE_ARRAY)
        array = lower_place(l, decayed);
    Operand pointer = array.shape ? plain_address(l, array) : lower_value(l, base);
    Place element = pointed_to(
        advance(l, pointer, shape, lower_value(l, index), shape_of(l, index), false), shape);
    element.field = array.field;
    element.flags = array.flags;
    return element;
}

/* A value that is used as an object, such as a returned structure. */
static Place materialize(Lowering *l, CXCursor cursor)
{
    const Shape *shape = shape_of(l, cursor);
    Operand value = lower_value(l, cursor);
    if (travels_as_address(shape))
        return pointed_to(value, shape);
    Place temporary = new_slot(l, shape, "");
    store(l, temporary, value, cursor);
    return temporary;
}

Place lower_place(Lowering *l, CXCursor cursor)
{
    cursor = strip(l, cursor, false);
    switch (cursor.kind) {
    case CXCursor_DeclRefExpr:
        return variable_place(l, clang_getCursorReferenced(cursor));
    case CXCursor_MemberRefExpr:
        return lower_member(l, cursor);
    case CXCursor_ArraySubscriptExpr:
        return lower_subscript(l, cursor);
    case CXCursor_CompoundLiteralExpr: {
        Place literal = new_slot(l, shape_of(l, cursor), "");
        lower_initializer(l, literal, last_child(l, cursor));
        return literal;
    }
    case CXCursor_UnaryOperator:
        if (clang_getCursorUnaryOperatorKind(cursor) == CXUnaryOperator_Deref)
            return lower_dereference(l, cursor);
        break;
    default:
        break;
    }
    return materialize(l, cursor);
}
