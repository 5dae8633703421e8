/* Initializer lists. libclang shows them as written, so designators are worked out here. */
#include "front/lower.h"

enum { MAX_NESTING = 16, MAX_RANGE = 64 };

/* An aggregate being filled, and its next member. */
typedef struct {
    Place place;
    Children fields;
    uint64_t next, count;
} Level;

typedef struct {
    Level levels[MAX_NESTING];
    unsigned depth;
} Path;

static bool is_aggregate(const Shape *shape)
{
    return shape->class == SHAPE_WORD || shape->class == SHAPE_RECORD ||
           shape->class == SHAPE_ARRAY;
}

static Level *enter(Lowering *l, Path *path, Place place)
{
    Level level = {.place = place, .count = UINT64_MAX};
    if (place.shape->class != SHAPE_ARRAY) {
        level.fields = fields_of(l, place.shape);
        level.count = level.fields.count;
    } else if (place.shape->size) {
        level.count = place.shape->size / MAX(target_of(l, place.shape)->size, 1);
    }
    path->depth = MIN(path->depth + 1, MAX_NESTING);
    path->levels[path->depth - 1] = level;
    return &path->levels[path->depth - 1];
}

static Place take_member(Lowering *l, Level *level)
{
    Place place = level->place;
    if (place.shape->class == SHAPE_ARRAY) {
        place.shape = target_of(l, place.shape);
        place.kind = place.shape->kind;
        place.offset += level->next++ * place.shape->size * 8;
        return place;
    }
    const Field *field = field_of(l, level->fields.items[level->next++]);
    if (clang_getTypeDeclaration(place.shape->canonical).kind == CXCursor_UnionDecl)
        level->next = level->count;
    return member_place(l, place, field);
}

static bool is_padding(Lowering *l, const Level *level)
{
    if (!level->fields.count)
        return false;
    CXCursor field = level->fields.items[level->next];
    return clang_Cursor_isBitField(field) && !field_of(l, field)->name;
}

static bool next_member(Lowering *l, Path *path, Place *member)
{
    for (; path->depth; path->depth--) {
        Level *level = &path->levels[path->depth - 1];
        while (level->next < level->count && is_padding(l, level))
            level->next++;
        if (level->next < level->count) {
            *member = take_member(l, level);
            return true;
        }
    }
    return false;
}

/* Points the path at a field, entering anonymous members on the way to it. */
static bool seek_field(Lowering *l, Path *path, CXCursor wanted)
{
    Level *level = &path->levels[path->depth - 1];
    for (level->next = 0; level->next < level->fields.count; level->next++)
        if (node_of(level->fields.items[level->next]) == node_of(wanted))
            return true;
    for (unsigned i = 0; i < level->fields.count && path->depth < MAX_NESTING; i++) {
        const Field *field = field_of(l, level->fields.items[i]);
        if (field->name || !is_aggregate(field->shape))
            continue;
        level->next = i;
        enter(l, path, take_member(l, level));
        if (seek_field(l, path, wanted))
            return true;
        path->depth--;
    }
    return false;
}

/* Returns how many elements the designators name: 0 if they cannot be followed. */
static uint64_t designate(Lowering *l, Path *path, Children parts)
{
    uint64_t repeat = 1;
    path->depth = 1;
    for (unsigned i = 0; i + 1 < parts.count; i++) {
        Level *level = &path->levels[path->depth - 1];
        CXCursor part = parts.items[i];
        uint64_t index = 0;
        bool is_index = part.kind != CXCursor_MemberRef;
        if (is_index && !evaluate_constant(part, &index))
            return 0;
        if (i > 0 && is_index && level->place.shape->class == SHAPE_ARRAY &&
            target_of(l, level->place.shape)->class != SHAPE_ARRAY) {
            repeat = index - level->next + 1; /* [first ... last] */
            continue;
        }
        if (i > 0 && repeat > 1)
            return 0;
        if (i > 0)
            level = enter(l, path, take_member(l, level));
        if (is_index)
            level->next = index;
        else if (!seek_field(l, path, clang_getCursorReferenced(part)))
            return 0;
    }
    return repeat;
}

static void fill(Lowering *l, Place place, CXCursor initializer);

static bool fill_next(Lowering *l, Path *path, CXCursor value)
{
    const Shape *shape = shape_of(l, value);
    bool is_string = strip(l, value, true).kind == CXCursor_StringLiteral;
    for (Place member; next_member(l, path, &member); enter(l, path, member)) {
        bool fits = !is_aggregate(member.shape) || value.kind == CXCursor_InitListExpr ||
                    (is_string && member.shape->class == SHAPE_ARRAY) ||
                    (is_aggregate(shape) && shape->size == member.shape->size);
        if (fits) {
            fill(l, member, value);
            return true;
        }
    }
    return false;
}

static void fill_list(Lowering *l, Place place, CXCursor list)
{
    Children items = children_of(l, list);
    Path storage, *path = &storage;
    path->depth = 0;
    enter(l, path, place);
    for (unsigned i = 0; i < items.count; i++) {
        CXCursor value = items.items[i];
        uint64_t repeat = 1;
        if (value.kind == CXCursor_UnexposedExpr && shape_of(l, value)->class == SHAPE_VOID) {
            Children parts = children_of(l, value);
            repeat = designate(l, path, parts);
            value = parts.items[parts.count - 1];
        }
        if (repeat == 0 || repeat > MAX_RANGE) {
            unsupported(l, list, "a designated initializer");
            emit(l, (IrInstr){.op = IR_CLOBBER, .a = use(l, address_of(l, place))});
            return;
        }
        while (repeat-- && fill_next(l, path, value)) {
        }
    }
}

static void fill(Lowering *l, Place place, CXCursor initializer)
{
    if (initializer.kind != CXCursor_InitListExpr) {
        /* In a list as written the conversion to the member's type may be missing. */
        Operand value = lower_value(l, initializer);
        store(l, place, convert(l, value, shape_of(l, initializer), place.shape, initializer),
              initializer);
    } else if (is_aggregate(place.shape)) {
        fill_list(l, place, initializer);
    } else if (children_of(l, initializer).count) {
        fill(l, place, last_child(l, initializer));
    }
}

void lower_initializer(Lowering *l, Place place, CXCursor initializer)
{
    if (initializer.kind == CXCursor_InitListExpr && place.is_slot) {
        if (place.shape->class <= SHAPE_WORD)
            emit(l, (IrInstr){.op = IR_SET,
                              .width = (uint8_t)place.shape->width,
                              .a = place.slot,
                              .b = use(l, constant(0, place.shape->width))});
        else
            emit(l, (IrInstr){.op = IR_ZERO,
                              .a = use(l, address_of(l, place)),
                              .imm = place.shape->size * 8});
    }
    fill(l, place, initializer);
}
