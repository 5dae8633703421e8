/* Chooses which definitions of a translation unit to lower, and records its errors and inputs. */
#include "front/lower.h"

static void read_attributes(Lowering *l, Children children)
{
    for (unsigned i = 0; i < children.count; i++) {
        if (!clang_isAttribute(children.items[i].kind))
            continue;
        const char *word = attribute_name(l, children.items[i]);
        if (g_str_equal(word, "weak") || g_str_equal(word, "__weak__"))
            l->body.flags |= IR_WEAK;
        if (g_str_equal(word, "section") || g_str_equal(word, "__section__"))
            l->body.section = ir_add_string(l->ir, word_at(l, children.items[i]));
    }
}

static void lower_function(Lowering *l, CXCursor function, Children children)
{
    for (int i = 0; i < clang_Cursor_getNumArguments(function); i++)
        variable_place(l, clang_Cursor_getArgument(function, (unsigned)i));
    l->body.parameter_count = l->body.slot_count;
    for (unsigned i = 0; i < children.count; i++) {
        if (children.items[i].kind != CXCursor_CompoundStmt)
            continue;
        find_asm_targets(l, children.items[i]);
        lower_statement(l, children.items[i]);
    }
}

static bool has_problem(Lowering *l, CXCursor definition)
{
    if (!l->ir->problems->len)
        return false;
    CXSourceRange extent = clang_getCursorExtent(definition);
    IrPosition first = position_at(l, clang_getRangeStart(extent));
    IrPosition last = position_at(l, clang_getRangeEnd(extent));
    for (unsigned i = 0; i < l->ir->problems->len; i++) {
        IrPosition at = g_array_index(l->ir->problems, IrProblem, i).position;
        if (at.file == first.file && at.line >= first.line && at.line <= last.line)
            return true;
    }
    return false;
}

static void lower_definition(Lowering *l, CXCursor definition)
{
    l->body = (IrBody){.symbol = symbol_of(l, definition),
                       .first_instr = l->ir->instrs->len,
                       .first_slot = l->ir->slots->len,
                       .position = position_of(l, definition),
                       .flags = in_header(l, definition) ? IR_IN_HEADER : 0};
    l->reachable = true;
    Children children = children_of(l, definition);
    read_attributes(l, children);
    if (has_problem(l, definition)) {
        l->body.flags |= IR_BROKEN;
    } else if (definition.kind == CXCursor_FunctionDecl) {
        lower_function(l, definition, children);
    } else {
        CXCursor initializer = clang_Cursor_getVarDeclInitializer(definition);
        if (!clang_Cursor_isNull(initializer))
            lower_initializer(l, variable_place(l, definition), initializer);
    }
    g_array_append_val(l->ir->bodies, l->body);
    g_hash_table_remove_all(l->slots);
    g_hash_table_remove_all(l->labels);
    arena_clear(&l->body_arena);
}

static bool is_definition(CXCursor cursor)
{
    if (cursor.kind == CXCursor_FunctionDecl)
        return clang_isCursorDefinition(cursor);
    /* libclang does not count "static int x;" as a definition. */
    return cursor.kind == CXCursor_VarDecl &&
           (clang_isCursorDefinition(cursor) ||
            (!clang_Cursor_hasVarDeclExternalStorage(cursor) &&
             clang_Cursor_isNull(clang_getCursorDefinition(cursor))));
}

/* A header's inline functions wait until something uses them. */
static void find_definitions(Lowering *l, CXTranslationUnit unit, bool everything)
{
    Children declarations = children_of(l, clang_getTranslationUnitCursor(unit));
    for (unsigned i = 0; i < declarations.count; i++) {
        CXCursor *cursor = &declarations.items[i];
        if (cursor->kind == CXCursor_FunctionDecl)
            g_hash_table_insert(l->functions, (void *)cursor_name(*cursor),
                                g_memdup2(cursor, sizeof *cursor));
        if (!is_definition(*cursor))
            continue;
        if (everything || !in_header(l, *cursor) ||
            clang_getCursorLinkage(*cursor) == CXLinkage_External)
            queue_definition(l, *cursor);
        else
            g_hash_table_insert(l->definitions, (void *)cursor_name(*cursor),
                                g_memdup2(cursor, sizeof *cursor));
    }
}

static void record_problems(Lowering *l, CXTranslationUnit unit)
{
    unsigned count = clang_getNumDiagnostics(unit);
    for (unsigned i = 0; i < count; i++) {
        CXDiagnostic diagnostic = clang_getDiagnostic(unit, i);
        if (clang_getDiagnosticSeverity(diagnostic) >= CXDiagnostic_Error) {
            IrProblem problem = {
                position_at(l, clang_getDiagnosticLocation(diagnostic)),
                ir_add_string(l->ir, take_string(clang_getDiagnosticSpelling(diagnostic)))};
            g_array_append_val(l->ir->problems, problem);
        }
        clang_disposeDiagnostic(diagnostic);
    }
}

static void record_input(CXFile file, G_GNUC_UNUSED CXSourceLocation *stack,
                         G_GNUC_UNUSED unsigned depth, void *data)
{
    IrBuilder *ir = data;
    IrString name = ir_add_string(ir, take_string(clang_getFileName(file)));
    g_array_append_val(ir->inputs, name);
}

void lower_unit(CXTranslationUnit unit, const Vocabulary *vocabulary, const Files *disk,
                bool everything, IrBuilder *ir)
{
    CXTargetInfo target = clang_getTranslationUnitTargetInfo(unit);
    ir->pointer_width = (unsigned)clang_TargetInfo_getPointerWidth(target);
    clang_TargetInfo_dispose(target);
    g_autoptr(GHashTable) shapes = g_hash_table_new(NULL, NULL),
                          fields = g_hash_table_new(NULL, NULL),
                          symbols = g_hash_table_new(NULL, NULL),
                          slots = g_hash_table_new(NULL, NULL),
                          labels = g_hash_table_new(NULL, NULL),
                          nested = g_hash_table_new(NULL, NULL),
                          functions = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                          definitions = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) asm_targets = g_array_new(false, false, sizeof(CXCursor)),
                      cleanups = cleanups_new();
    Lowering l = {.vocabulary = vocabulary,
                  .disk = disk,
                  .ir = ir,
                  .shapes = shapes,
                  .fields = fields,
                  .files = g_hash_table_new_full(NULL, NULL, NULL, source_file_free),
                  .symbols = symbols,
                  .definitions = definitions,
                  .functions = functions,
                  .nested = nested,
                  .cleanups = cleanups,
                  .slots = slots,
                  .labels = labels,
                  .asm_targets = asm_targets};
    record_problems(&l, unit);
    clang_getInclusions(unit, record_input, ir);
    find_definitions(&l, unit, everything);
    for (const CXCursor *next; (next = g_queue_pop_head(&l.pending));)
        lower_definition(&l, *next);
    g_hash_table_unref(l.files);
    arena_clear(&l.body_arena);
    arena_clear(&l.arena);
}
