/* Walking libclang's cursors. */
#include "front/lower.h"

typedef struct {
    Arena *arena;
    Children children;
    unsigned room;
} Collector;

static enum CXChildVisitResult collect(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, void *data)
{
    Collector *collector = data;
    Children *children = &collector->children;
    if (children->count == collector->room) {
        collector->room = MAX(2, collector->room * 4);
        CXCursor *items = ARENA_ARRAY(collector->arena, CXCursor, collector->room);
        for (unsigned i = 0; i < children->count; i++)
            items[i] = children->items[i];
        children->items = items;
    }
    children->items[children->count++] = cursor;
    return CXChildVisit_Continue;
}

Children children_of(Lowering *l, CXCursor cursor)
{
    Collector collector = {.arena = &l->body_arena};
    clang_visitChildren(cursor, collect, &collector);
    return collector.children;
}

CXCursor last_child(Lowering *l, CXCursor cursor)
{
    Children children = children_of(l, cursor);
    return children.count ? children.items[children.count - 1] : clang_getNullCursor();
}

CXCursor strip(Lowering *l, CXCursor cursor, bool casts)
{
    for (;;) {
        if (cursor.kind == CXCursor_ParenExpr ||
            (casts && cursor.kind == CXCursor_CStyleCastExpr)) {
            cursor = last_child(l, cursor);
            continue;
        }
        if (!casts || cursor.kind != CXCursor_UnexposedExpr)
            return cursor;
        Children children = children_of(l, cursor);
        if (children.count != 1)
            return cursor;
        cursor = children.items[0];
    }
}

const char *take_string(CXString string)
{
    const char *text = clang_getCString(string);
    text = g_intern_string(text ? text : "");
    clang_disposeString(string);
    return text;
}

const char *cursor_name(CXCursor cursor)
{
    return take_string(clang_getCursorSpelling(cursor));
}

bool evaluate_constant(CXCursor cursor, uint64_t *value)
{
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    if (!result)
        return false;
    bool is_integer = clang_EvalResult_getKind(result) == CXEval_Int;
    if (is_integer)
        *value = clang_EvalResult_getAsUnsigned(result);
    clang_EvalResult_dispose(result);
    return is_integer;
}
