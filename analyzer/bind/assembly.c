#include "bind/assembly.h"

#include "bind/gather.h"
#include "bind/probe.h"

/* A line of assembly that names entry flags. */
typedef struct {
    Where where;
    const char *path, *word; /* its first flag word */
    const char *flags;       /* a C expression; NULL if the line computes with them */
} TableLine;

static void blank_comments(char *text)
{
    g_autoptr(Pattern) comment = pattern_printf("/\\*[\\s\\S]*?\\*/|//.*");
    size_t size = strlen(text);
    for (Match match = {0}; pattern_next(comment, text, size, &match);)
        for (size_t i = match.start; i < match.end; i++)
            text[i] = text[i] == '\n' ? '\n' : ' ';
}

static void read_line(const Model *model, const char *line, TableLine found, Pattern *plain,
                      GArray *lines)
{
    for (Match match = {0}; pattern_next(model->assembly_pattern, line, strlen(line), &match);) {
        const char *word = match_group(&match, line);
        found.flags = found.word ? intern_printf("%s | %s", found.flags, word) : word;
        found.where.column = found.word ? found.where.column : (unsigned)match.start + 1;
        found.word = found.word ? found.word : word;
    }
    found.flags = pattern_occurs(plain, line) ? found.flags : NULL;
    if (found.word)
        g_array_append_val(lines, found);
}

static GArray *read_lines(const Analysis *analysis, const AssemblyFiles *group)
{
    /* A data directive, a macro or a continued sum, with nothing that takes bits away. */
    g_autoptr(Pattern) plain =
        pattern_printf("^\\s*(\\.quad\\b|\\.long\\b|[A-Z_]+\\(|\\+)[^&~^]*$");
    g_autoptr(Pattern) label = pattern_printf("^\\w+\\((\\w+)\\)");
    GArray *lines = g_array_new(false, false, sizeof(TableLine));
    EACH (const char, file, group->files) {
        TableLine found = {
            {file, "", 0, 1}, intern_printf("%s/%s", analysis->build->tree, file), NULL, NULL};
        g_autofree char *text = read_input(analysis, found.path);
        unsigned before = lines->len;
        if (!text)
            continue;
        blank_comments(text);
        for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
            Match match = {0};
            found.where.line++;
            if (pattern_next(label, line, strlen(line), &match))
                found.where.function = match_group(&match, line);
            read_line(analysis->model, line, found, plain, lines);
        }
        found.where.line = 1;
        if (lines->len == before)
            g_array_append_val(lines, found);
    }
    return lines;
}

void list_assembly_expressions(const Analysis *analysis, GPtrArray *expressions)
{
    EACH (const AssemblyFiles, group, analysis->model->assembly) {
        g_ptr_array_add(expressions, (void *)group->built_if);
        g_autoptr(GArray) lines = read_lines(analysis, group);
        for (unsigned i = 0; i < lines->len; i++)
            if (g_array_index(lines, TableLine, i).flags)
                g_ptr_array_add(expressions, (void *)g_array_index(lines, TableLine, i).flags);
    }
}

/* As if written: static void label(void) { table[0] = flags; } */
static void add_store(IrBuilder *ir, const TableLine *line, uint64_t flags, IrKind kind)
{
    IrPosition position = {ir_add_string(ir, line->path), line->where.line, line->where.column};
    uint32_t first = ir->symbols->len;
    const IrSymbol symbols[] = {
        {.name = ir_add_string(ir, intern_printf("%s#%u", line->where.function, first)),
         .flags = IR_PRIVATE | IR_FUNCTION},
        {.name = ir_add_string(ir, intern_printf("table#%u", first)), .flags = IR_PRIVATE}};
    const IrInstr code[] = {
        {.op = IR_SYMBOL_ADDRESS, .width = (uint8_t)ir->pointer_width, .a = first + 1},
        {.op = IR_CONST,
         .width = 64,
         .imm = flags,
         .kind = kind,
         .name = ir_add_string(ir, line->word),
         .position = position},
        {.op = IR_STORE, .width = 64, .a = 0, .b = 1, .kind = kind, .position = position}};
    IrBody body = {.symbol = first,
                   .first_instr = ir->instrs->len,
                   .instr_count = G_N_ELEMENTS(code),
                   .position = position};
    g_array_append_vals(ir->symbols, symbols, G_N_ELEMENTS(symbols));
    g_array_append_vals(ir->instrs, code, G_N_ELEMENTS(code));
    g_array_append_val(ir->bodies, body);
}

bool take_in_assembly(Analysis *analysis, const char *scratch, GError **error)
{
    const Model *model = analysis->model;
    IrBuilder *ir = ir_builder_new();
    ir->pointer_width = ((const Unit *)analysis->program->units->pdata[0])->ir->pointer_width;
    EACH (const AssemblyFiles, group, model->assembly) {
        uint64_t flags = 0;
        unsigned kind = 0;
        if (!probed_number(analysis, group->built_if, &flags) || !flags)
            continue;
        g_ptr_array_find(model->kinds, group->type, &kind);
        g_autoptr(GArray) lines = read_lines(analysis, group);
        for (unsigned i = 0; i < lines->len; i++) {
            const TableLine *line = &g_array_index(lines, TableLine, i);
            if (line->flags && probed_number(analysis, line->flags, &flags))
                add_store(ir, line, flags, (IrKind)(kind + 1));
            else
                add_note(analysis->results->unsupported, line->where,
                         "page-table flags that assembly code works with");
        }
    }
    if (ir_write(ir, scratch, error) && (analysis->assembly = ir_open(scratch, error)))
        program_add(analysis->program, analysis->assembly, NULL, "", 1);
    ir_builder_free(ir);
    return analysis->assembly != NULL;
}
