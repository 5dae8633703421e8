#include "bind/gather.h"
#include "kbuild/layout.h"
#include "program/scan.h"

ParserOptions parser_options(const Model *model, const CheckOptions *options)
{
    return (ParserOptions){.worker = options->worker,
                           .jobs = options->jobs,
                           .target = model->target,
                           .flags = model->parser_flags,
                           .overlay = model->overlay,
                           .prelude = model->prelude,
                           .harmless = model->harmless_macros,
                           .kinds = model->kinds,
                           .marked = model->alias_macros,
                           .flag_kinds = model->flag_kinds};
}

char *read_input(const Analysis *analysis, const char *path)
{
    add_path(loader_inputs(analysis->loader), path);
    files_digest(analysis->files, path);
    return files_read(analysis->files, path, NULL);
}

static const char *image_of(const Analysis *analysis, const Command *command)
{
    const char *source = build_relative(analysis->build, command->source);
    EACH (const char, image, analysis->model->images)
        if (g_str_has_prefix(*command->object && *command->object != '/' ? command->object : source,
                             image))
            return image;
    return "";
}

Unit *take_in(Analysis *analysis, const Parsed *parsed)
{
    const Unit *prelude = g_hash_table_lookup(analysis->units, parsed->prelude);
    Digest id = digest_text(0, parsed->is_prelude ? "" : parsed->command->source);
    Unit *unit = !parsed->is_prelude && lies_in_module(analysis->build, parsed->command->source)
                     ? program_add_external(analysis->program, parsed->ir, prelude, id)
                     : program_add(analysis->program, parsed->ir, prelude,
                                   image_of(analysis, parsed->command), id);
    g_hash_table_insert(analysis->units, (void *)parsed, unit);
    return unit;
}

static void record_coverage(const Analysis *analysis, const Entity *entity)
{
    const Program *program = analysis->program;
    IrString file = 0;
    GByteArray *lines = NULL;
    for (uint32_t i = 0; i < entity->body->instr_count; i++) {
        const IrInstr *instr = &entity->unit->ir->instrs[entity->body->first_instr + i];
        if (instr->position.file && instr->position.file != file) {
            file = instr->position.file;
            lines = compiled_file(analysis->results->compiled,
                                  program_where(program, entity, instr->position).file);
        }
        if (instr->position.file)
            compiled_add(lines, instr->position.line);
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
            g_ptr_array_add(analysis->troubled, (void *)parsed);
        else if (!parsed->is_prelude)
            add_unique(analysis->results->files, source);
        if (parsed->ir)
            take_in(analysis, parsed);
    }
    unsigned known = analysis->defined->len;
    program_link(analysis->program, analysis->defined);
    for (unsigned i = known; i < analysis->defined->len; i++)
        record_coverage(analysis, analysis->defined->pdata[i]);
    return batch->len > 0;
}
