/* The unit's symbols. Naming one that has a definition still to be lowered queues that. */
#include "front/lower.h"

void queue_definition(Lowering *l, CXCursor definition)
{
    CXCursor *copy = ARENA_ARRAY(&l->arena, CXCursor, 1);
    *copy = definition;
    g_queue_push_tail(&l->pending, copy);
}

uint32_t symbol_of(Lowering *l, CXCursor declaration)
{
    void *key = node_of(clang_getCanonicalCursor(declaration)), *known = NULL;
    if (g_hash_table_lookup_extended(l->symbols, key, NULL, &known))
        return GPOINTER_TO_UINT(known);
    const char *name = cursor_name(declaration);
    const Shape *shape = shape_of(l, declaration);
    enum CXLinkageKind linkage = clang_getCursorLinkage(declaration);
    IrSymbol symbol = {.size = (uint32_t)shape->size,
                       .width = (uint8_t)shape->width,
                       .flags = linkage == CXLinkage_External ? 0 : IR_PRIVATE};
    if (declaration.kind == CXCursor_FunctionDecl) {
        symbol.flags |= IR_FUNCTION;
        shape = shape_of_type(l, clang_getCursorResultType(declaration));
    } else if (clang_isConstQualifiedType(shape->canonical) &&
               !clang_isVolatileQualifiedType(shape->canonical)) {
        symbol.flags |= IR_READ_ONLY;
    }
    describe(l, shape, &symbol.kind, &symbol.flags);

    uint32_t index = l->ir->symbols->len;
    const CXCursor *definition = g_hash_table_lookup(l->definitions, name);
    if (linkage == CXLinkage_NoLinkage) { /* a function's own static variable */
        name = intern_printf("%s#%u", name, index);
        queue_definition(l, declaration);
    } else if (definition) {
        queue_definition(l, *definition);
        g_hash_table_remove(l->definitions, name);
    }
    symbol.name = ir_add_string(l->ir, name);
    g_array_append_val(l->ir->symbols, symbol);
    g_hash_table_insert(l->symbols, key, GUINT_TO_POINTER(index));
    return index;
}

uint32_t function_named(Lowering *l, const char *name)
{
    const CXCursor *declaration = g_hash_table_lookup(l->functions, name);
    if (declaration)
        return symbol_of(l, *declaration);
    IrSymbol of_prelude = {.name = ir_add_string(l->ir, name), .flags = IR_FUNCTION | IR_PRIVATE};
    g_array_append_val(l->ir->symbols, of_prelude);
    return l->ir->symbols->len - 1;
}
