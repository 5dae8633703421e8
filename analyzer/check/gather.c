/* Brings parsed files into the program, and records what went wrong with them. */
#include "check/analysis.h"

ParserOptions parser_options(const Model *model, const CheckOptions *options)
{
    return (ParserOptions){.worker = options->worker,
                           .jobs = options->jobs,
                           .target = model->target,
                           .overlay = model->overlay,
                           .prelude = model->prelude,
                           .harmless = model->harmless_macros,
                           .kinds = model->kinds,
                           .marked = model->alias_macros,
                           .flag_kinds = model->flag_kinds};
}

static const char *image_of(const Analysis *analysis, const Command *command)
{
    /* Its own folder is on the search path also when it compiles a file from elsewhere. */
    const char *source = build_relative(analysis->build, command->source);
    const GPtrArray *folders = command->include_dirs;
    const char *folder =
        folders->len ? build_relative(analysis->build, folders->pdata[folders->len - 1]) : "";
    EACH (const char, image, analysis->model->images)
        if (g_str_has_prefix(source, image) || g_str_has_prefix(folder, image))
            return image;
    return "";
}

Unit *take_in(Analysis *analysis, const Parsed *parsed)
{
    Unit *unit = program_add(analysis->program, parsed->ir,
                             g_hash_table_lookup(analysis->units, parsed->prelude),
                             image_of(analysis, parsed->command));
    g_hash_table_insert(analysis->units, (void *)parsed, unit);
    return unit;
}

static void record_failure(const Analysis *analysis, const Parsed *parsed, const char *source)
{
    GArray *failures = analysis->results->failures;
    if (!parsed->ir) {
        add_note(failures, (Where){.file = source}, parsed->failure);
        return;
    }
    const IrProblem *first = &parsed->ir->problems[0];
    Where where = {source, NULL, first->position.line, first->position.column};
    if (first->position.file)
        where.file = build_relative(analysis->build, ir_string(parsed->ir, first->position.file));
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%s does not parse: %s", source, ir_string(parsed->ir, first->message));
    if (parsed->ir->problems_count > 1)
        g_string_append_printf(text, " (and %u more errors)", parsed->ir->problems_count - 1);
    add_note(failures, where, text->str);
}

static void record_gaps(const Analysis *analysis, const Entity *entity)
{
    const Program *program = analysis->program;
    if (entity->body->flags & IR_BROKEN && entity->class == ENTITY_FUNCTION)
        add_note(analysis->results->failures,
                 program_where(program, entity, entity->body->position),
                 intern_printf("%s() was not analysed", entity->name));
    for (uint32_t i = 0; i < entity->body->instr_count; i++) {
        const IrInstr *instr = &entity_code(entity)[i];
        if (instr->op == IR_UNKNOWN && instr->flags & IR_UNSUPPORTED)
            add_note(analysis->results->unsupported,
                     program_where(program, entity, instr->position),
                     entity_string(entity, instr->name));
    }
}

bool gather(Analysis *analysis)
{
    g_autoptr(GPtrArray) batch = loader_run(analysis->loader);
    EACH (const Parsed, parsed, batch) {
        const char *source = build_relative(analysis->build, parsed->command->source);
        if (!parsed->ir || parsed->ir->problems_count)
            record_failure(analysis, parsed, source);
        else if (!parsed->is_prelude)
            add_unique(analysis->results->files, source);
        if (parsed->ir)
            take_in(analysis, parsed);
    }
    unsigned known = analysis->defined->len;
    program_link(analysis->program, analysis->defined);
    for (unsigned i = known; i < analysis->defined->len; i++)
        record_gaps(analysis, analysis->defined->pdata[i]);
    return batch->len > 0;
}
