/* Types and record layouts, each asked of libclang once. */
#include "front/lower.h"

static IrKind named_kind(const Lowering *l, const char *name)
{
    unsigned index = 0;
    return g_ptr_array_find(l->vocabulary->kinds, name, &index) ? (IrKind)(index + 1) : 0;
}

static IrKind kind_of(const Lowering *l, CXType type, CXType canonical)
{
    for (;;) {
        if (type.kind == CXType_Elaborated) {
            type = clang_Type_getNamedType(type);
        } else if (type.kind == CXType_Typedef) {
            CXCursor declaration = clang_getTypeDeclaration(type);
            IrKind kind = named_kind(l, cursor_name(declaration));
            if (kind)
                return kind;
            type = clang_getTypedefDeclUnderlyingType(declaration);
        } else {
            break;
        }
    }
    /* typeof() hides the typedef, but an unnamed record goes by its typedef's name. */
    if (canonical.kind != CXType_Record)
        return 0;
    return named_kind(l, cursor_name(clang_getTypeDeclaration(canonical)));
}

static ShapeClass classify(CXType canonical, uint64_t size)
{
    switch (canonical.kind) {
    case CXType_Void:
    case CXType_Invalid:
        return SHAPE_VOID;
    case CXType_Bool:
        return SHAPE_BOOL;
    case CXType_Pointer:
        return SHAPE_POINTER;
    case CXType_Record:
        return size > 0 && size <= sizeof(uint64_t) ? SHAPE_WORD : SHAPE_RECORD;
    case CXType_ConstantArray:
    case CXType_IncompleteArray:
    case CXType_VariableArray:
        return SHAPE_ARRAY;
    case CXType_FunctionProto:
    case CXType_FunctionNoProto:
        return SHAPE_FUNCTION;
    default:
        return canonical.kind >= CXType_Char_U && canonical.kind <= CXType_LongLong &&
                       size <= sizeof(uint64_t)
                   ? SHAPE_INTEGER
                   : SHAPE_OTHER;
    }
}

const Shape *shape_of_type(Lowering *l, CXType type)
{
    Shape *shape = g_hash_table_lookup(l->shapes, type.data[0]);
    if (shape)
        return shape;
    CXType canonical = clang_getCanonicalType(type);
    if (canonical.kind == CXType_Enum)
        canonical = clang_getCanonicalType(
            clang_getEnumDeclIntegerType(clang_getTypeDeclaration(canonical)));
    long long size = canonical.kind <= CXType_Void ? 0 : clang_Type_getSizeOf(canonical);
    shape = ARENA_NEW(&l->arena, Shape, .type = type, .canonical = canonical,
                      .size = (uint64_t)MAX(size, 0), .kind = kind_of(l, type, canonical),
                      .is_signed =
                          canonical.kind >= CXType_Char_S && canonical.kind <= CXType_LongLong);
    shape->class = classify(canonical, shape->size);
    if (shape->class >= SHAPE_RECORD || shape->class == SHAPE_VOID)
        shape->width = l->ir->pointer_width;
    else
        shape->width = (unsigned)shape->size * 8;
    g_hash_table_insert(l->shapes, type.data[0], shape);
    return shape;
}

const Shape *shape_of(Lowering *l, CXCursor cursor)
{
    return shape_of_type(l, clang_getCursorType(cursor));
}

const Shape *target_of(Lowering *l, const Shape *shape)
{
    if (shape->class == SHAPE_FUNCTION)
        return shape;
    /* The type as written keeps the typedef's name; only the canonical one always answers. */
    CXType (*target)(CXType) =
        shape->class == SHAPE_ARRAY ? clang_getArrayElementType : clang_getPointeeType;
    CXType type = target(shape->type);
    return shape_of_type(l, type.kind == CXType_Invalid ? target(shape->canonical) : type);
}

const Shape *pointer_shape(Lowering *l)
{
    unsigned width = l->ir->pointer_width;
    return ARENA_NEW(&l->body_arena, Shape, .class = SHAPE_POINTER, .width = width,
                     .size = width / 8);
}

bool is_flag_kind(const Lowering *l, IrKind kind)
{
    return kind && kind <= l->vocabulary->flag_kinds;
}

bool points_to_const(Lowering *l, const Shape *shape)
{
    return (shape->class == SHAPE_POINTER || shape->class == SHAPE_ARRAY) &&
           clang_isConstQualifiedType(target_of(l, shape)->canonical);
}

void describe(Lowering *l, const Shape *shape, IrKind *kind, uint16_t *flags)
{
    *kind = shape->kind;
    if (shape->class == SHAPE_RECORD)
        *flags |= IR_BY_ADDRESS;
    if (shape->class == SHAPE_POINTER || shape->class == SHAPE_ARRAY) {
        *kind = target_of(l, shape)->kind;
        *flags |= IR_POINTER | IR_TARGET;
    }
    if (shape->class == SHAPE_BOOL)
        *flags |= IR_BOOLEAN;
}

/* An anonymous member's fields belong to the record around it. */
static CXCursor named_record(CXCursor record)
{
    while (clang_Cursor_isAnonymousRecordDecl(record))
        record = clang_getCursorSemanticParent(record);
    return record;
}

/* libclang calls a record without a tag by its path and line, which units need not agree on. */
static const char *title_of(Lowering *l, CXCursor record)
{
    if (!clang_Cursor_isAnonymous(record))
        return cursor_name(record);
    CXCursor around = clang_getCursorSemanticParent(record);
    g_autofree char *file =
        g_path_get_basename(ir_built_string(l->ir, position_of(l, record).file));
    Children fields = fields_of(l, shape_of(l, record));
    bool is_member = around.kind == CXCursor_StructDecl || around.kind == CXCursor_UnionDecl;
    const char *first = fields.count ? cursor_name(fields.items[0]) : "";
    return intern_printf("%s{%s}", is_member ? title_of(l, named_record(around)) : file,
                         strchr(first, '(') ? "" : first);
}

IrString record_name(Lowering *l, const Shape *shape)
{
    while (shape->class == SHAPE_ARRAY)
        shape = target_of(l, shape);
    if (shape->canonical.kind != CXType_Record)
        return 0;
    return ir_add_string(l->ir, title_of(l, clang_getTypeDeclaration(shape->canonical)));
}

const Shape *record_within(Lowering *l, const Shape *shape)
{
    while (shape->class == SHAPE_ARRAY)
        shape = target_of(l, shape);
    return shape->canonical.kind == CXType_Record && !is_flag_kind(l, shape->kind) ? shape : NULL;
}

static void list_members(Lowering *l, IrString outer, const Shape *record)
{
    Children fields = fields_of(l, record);
    for (unsigned i = 0; i < fields.count; i++) {
        const Shape *inner = record_within(l, shape_of(l, fields.items[i]));
        if (inner &&
            clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(inner->canonical))) {
            list_members(l, outer, inner);
        } else if (inner) {
            IrNesting nesting = {outer, record_name(l, inner)};
            g_array_append_val(l->ir->nestings, nesting);
            list_nestings(l, inner);
        }
    }
}

void list_nestings(Lowering *l, const Shape *record)
{
    IrString name = record_name(l, record);
    if (g_hash_table_add(l->nested, GUINT_TO_POINTER(name)))
        list_members(l, name, record);
}

static bool lies_in_union(CXCursor member)
{
    CXCursor record = clang_getCursorSemanticParent(member);
    return record.kind == CXCursor_UnionDecl ||
           (clang_Cursor_isAnonymousRecordDecl(record) && lies_in_union(record));
}

const Field *field_of(Lowering *l, CXCursor declaration)
{
    Field *field = g_hash_table_lookup(l->fields, node_of(declaration));
    if (field)
        return field;
    CXCursor record = named_record(clang_getCursorSemanticParent(declaration));
    const Shape *shape = shape_of(l, declaration);
    const char *name = cursor_name(declaration);
    bool anonymous =
        !*name || clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(shape->canonical));
    field = ARENA_NEW(&l->arena, Field, .cursor = declaration, .shape = shape,
                      .offset = (uint64_t)MAX(clang_Cursor_getOffsetOfField(declaration), 0),
                      .is_private = !in_header(l, record), .in_union = lies_in_union(declaration));
    if (clang_Cursor_isBitField(declaration))
        field->bits = (unsigned)clang_getFieldDeclBitWidth(declaration);
    if (!anonymous)
        field->name = ir_add_string(l->ir, intern_printf("%s.%s", title_of(l, record), name));
    g_hash_table_insert(l->fields, node_of(declaration), field);
    return field;
}

static enum CXVisitorResult collect_field(CXCursor field, void *fields)
{
    g_array_append_val(fields, field);
    return CXVisit_Continue;
}

Children fields_of(Lowering *l, const Shape *record)
{
    g_autoptr(GArray) fields = g_array_new(false, false, sizeof(CXCursor));
    clang_Type_visitFields(record->canonical, collect_field, fields);
    Children result = {ARENA_ARRAY(&l->body_arena, CXCursor, fields->len), fields->len};
    for (unsigned i = 0; i < result.count; i++)
        result.items[i] = g_array_index(fields, CXCursor, i);
    return result;
}

static const Field *anonymous_member(Lowering *l, CXCursor record)
{
    const Field *known = g_hash_table_lookup(l->fields, node_of(record));
    if (known)
        return known;
    Children fields = fields_of(l, shape_of(l, clang_getCursorSemanticParent(record)));
    for (unsigned i = 0; i < fields.count && !known; i++)
        if (node_of(clang_getTypeDeclaration(clang_getCursorType(fields.items[i]))) ==
            node_of(record))
            known = field_of(l, fields.items[i]);
    g_hash_table_insert(l->fields, node_of(record), (void *)known);
    return known;
}

uint64_t offset_within(Lowering *l, const Field *field, const Shape *record)
{
    void *outer = node_of(clang_getTypeDeclaration(record->canonical));
    uint64_t offset = 0;
    while (field) {
        offset += field->offset;
        CXCursor parent = clang_getCursorSemanticParent(field->cursor);
        bool arrived = node_of(parent) == outer || !clang_Cursor_isAnonymousRecordDecl(parent);
        field = arrived ? NULL : anonymous_member(l, parent);
    }
    return offset;
}
