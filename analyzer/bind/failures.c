#include "bind/failures.h"

#include "bind/gather.h"
#include "load/inputs.h"
#include "program/demand.h"

static Where place_of(const Analysis *analysis, const IrUnit *ir, IrPosition position,
                      const char *source)
{
    return (Where){position.file ? build_relative(analysis->build, ir_string(ir, position.file))
                                 : source,
                   NULL, position.line, position.column};
}

/* A driver's makefile may be above its sources. */
static bool makefile_names(const Analysis *analysis, const char *source, const char *header)
{
    g_autofree char *folder = g_path_get_dirname(source);
    g_autofree char *makefile = read_input(analysis, intern_printf("%s/Makefile", folder));
    if (makefile)
        return strstr(makefile, header) != NULL;
    return strlen(folder) > 1 && makefile_names(analysis, folder, header);
}

/* The missing header, if it belongs in a generated folder or the source's makefile names it. */
static const char *ungenerated_header(const Analysis *analysis, const Parsed *parsed)
{
    const char *path = missing_header(parsed->ir, parsed->ir->problems);
    if (!path)
        return NULL;
    const char *header = strchr(path, '/') ? strrchr(path, '/') + 1 : path;
    return strstr(path, "generated/") || makefile_names(analysis, parsed->command->source, header)
               ? header
               : NULL;
}

/* The functions of a file that have the vocabulary, or name a function that flags go into. */
static GPtrArray *relevant_functions(const Analysis *analysis, const Source *source)
{
    Index *index = loader_index(analysis->loader);
    GPtrArray *names = g_ptr_array_new();
    index_selected_functions(index, source, names);
    EACH (const Entity, entity, analysis->program->entities) {
        if (!(is_followed(entity) || entity->traits & TRAIT_WATCHED) ||
            !source_may_mention(source, entity->name))
            continue;
        const GArray *mentions = index_mentions(index, entity->name);
        for (unsigned i = 0; i < mentions->len; i++)
            if (g_array_index(mentions, Mention, i).source == source)
                add_unique(names, g_array_index(mentions, Mention, i).function);
    }
    return names;
}

static void record_errors(const Analysis *analysis, const Parsed *parsed, const char *path)
{
    const IrUnit *ir = parsed->ir;
    Results *results = analysis->results;
    const char *header = ungenerated_header(analysis, parsed);
    const Source *source = index_source(loader_index(analysis->loader), parsed->command->source);
    g_autoptr(GPtrArray) relevant = header && source ? relevant_functions(analysis, source) : NULL;
    unsigned skipped = 0, failed = 0;
    for (const IrBody *body = ir->bodies; body < ir->bodies + ir->bodies_count; body++) {
        const char *name = g_intern_string(ir_string(ir, ir->symbols[body->symbol].name));
        if (!(body->flags & IR_BROKEN) || !(ir->symbols[body->symbol].flags & IR_FUNCTION))
            continue;
        if (relevant && !g_ptr_array_find(relevant, name, NULL)) {
            skipped++;
            continue;
        }
        failed++;
        add_note(results->failures, place_of(analysis, ir, body->position, path),
                 intern_printf("%s() was not analysed", name));
    }
    Where first = place_of(analysis, ir, ir->problems[0].position, path);
    if (relevant && !failed) {
        add_unique(results->files, path);
        if (skipped)
            add_note(
                results->limits, first,
                intern_printf("only a full build generates %s; the %u functions that need it name "
                              "no entry flags and were left out",
                              header, skipped));
        return;
    }
    const char *more = ir->problems_count > 1
                           ? intern_printf(" (and %u more errors)", ir->problems_count - 1)
                           : "";
    add_note(results->failures, first,
             intern_printf("%s does not parse: %s%s", path, ir_string(ir, ir->problems[0].message),
                           more));
}

/* A substitute for a name that this build does not have is expected not to compile. */
static void record_broken_substitute(const Analysis *analysis, const BoundSubstitute *bound)
{
    const Substitute *substitute = bound->substitute;
    EACH (const Entity, entity, analysis->program->entities)
        if (!entity->is_namesake && g_ptr_array_find(substitute->names, entity->name, NULL) &&
            (!substitute->is_for_assembly || !entity->body ||
             entity->body->flags & IR_HAS_ASSEMBLY))
            add_note(analysis->results->failures,
                     (Where){substitute->named.at.file, NULL, substitute->named.at.line, 1},
                     intern_printf("the leaf for %s does not compile: %s", entity->name,
                                   bound->problem));
}

void record_failures(const Analysis *analysis)
{
    EACH (const BoundSubstitute, bound, analysis->binding.substitutes)
        if (bound->problem && !bound->is_stub)
            record_broken_substitute(analysis, bound);
    EACH (const Parsed, parsed, analysis->troubled) {
        const char *path = build_relative(analysis->build, parsed->command->source);
        if (parsed->ir)
            record_errors(analysis, parsed, path);
        else
            add_note(analysis->results->failures, (Where){.file = path}, parsed->failure);
    }
}
