/* The cleanup attribute: a call with the variable's address, on each way out of its scope. */
#include "front/lower.h"

#include "base/pattern.h"

typedef struct {
    CXCursor variable, scope;
    uint32_t function;
} Cleanup;

GArray *cleanups_new(void)
{
    return g_array_new(false, false, sizeof(Cleanup));
}

/* libclang shows an attribute's argument only in the printed declaration. */
static const char *cleanup_function(CXCursor variable)
{
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(variable);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressInitializers, 1);
    const char *text = take_string(clang_getCursorPrettyPrinted(variable, policy));
    clang_PrintingPolicy_dispose(policy);
    return strstr(text, "cleanup(") ? first_group("(?:\\(\\(|gnu::)cleanup\\((\\w+)\\)", text)
                                    : NULL;
}

void note_cleanup(Lowering *l, CXCursor variable)
{
    const char *name = clang_Cursor_hasAttrs(variable) ? cleanup_function(variable) : NULL;
    if (name)
        g_array_append_vals(l->cleanups, &(Cleanup){variable, l->scope, function_named(l, name)},
                            1);
}

void run_cleanups(Lowering *l, unsigned kept)
{
    for (unsigned i = l->cleanups->len; l->reachable && i-- > kept;) {
        const Cleanup *cleanup = &g_array_index(l->cleanups, Cleanup, i);
        Place place = variable_place(l, cleanup->variable);
        emit(l, (IrInstr){.op = IR_ARGUMENT,
                          .a = use(l, address_of(l, place)),
                          .kind = place.kind,
                          .flags = IR_POINTER | IR_TARGET});
        emit(l, (IrInstr){.op = IR_CALL,
                          .a = cleanup->function,
                          .imm = 1,
                          .flags = IR_UNUSED,
                          .position = position_of(l, cleanup->variable)});
    }
}

static enum CXChildVisitResult stop_at(CXCursor cursor, G_GNUC_UNUSED CXCursor parent, void *target)
{
    return cursor.kind == CXCursor_LabelStmt && node_of(cursor) == target ? CXChildVisit_Break
                                                                          : CXChildVisit_Recurse;
}

static bool precedes(CXCursor a, CXCursor b)
{
    unsigned first = 0, second = 0;
    clang_getExpansionLocation(clang_getCursorLocation(a), NULL, NULL, NULL, &first);
    clang_getExpansionLocation(clang_getCursorLocation(b), NULL, NULL, NULL, &second);
    return first < second;
}

void run_cleanups_for_goto(Lowering *l, CXCursor target)
{
    unsigned kept = l->cleanups->len;
    for (; kept; kept--) {
        const Cleanup *cleanup = &g_array_index(l->cleanups, Cleanup, kept - 1);
        if (!precedes(target, cleanup->variable) &&
            clang_visitChildren(cleanup->scope, stop_at, node_of(target)))
            break;
    }
    run_cleanups(l, kept);
}

void end_scope(Lowering *l, unsigned kept)
{
    run_cleanups(l, kept);
    g_array_set_size(l->cleanups, kept);
}
