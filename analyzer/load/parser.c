#include "load/internal.h"

#include "load/inputs.h"

#include <inttypes.h>

/* A precompiled prelude costs about as much as it saves on this many files. */
enum { WORTH_A_PRELUDE = 4 };

static void parsed_free(void *pointer)
{
    Parsed *parsed = pointer;
    if (parsed->ir)
        ir_close(parsed->ir);
    g_free(parsed);
}

static void group_free(void *pointer)
{
    Group *group = pointer;
    g_hash_table_unref(group->headers);
    g_ptr_array_unref(group->sources);
    g_hash_table_unref(group->heeded);
    g_free(group);
}

static Group *group_of(Parser *parser, const Command *command)
{
    /* The strings are interned, so their addresses tell them apart. */
    Digest key = digest_bytes(0, command->flags->pdata, command->flags->len * sizeof(char *));
    key = digest_bytes(key, command->include_dirs->pdata, command->common_dirs * sizeof(char *));
    Group *group = g_hash_table_lookup(parser->groups, &key);
    if (!group) {
        group = g_new(Group, 1);
        *group = (Group){.example = command,
                         .headers = g_hash_table_new(g_str_hash, g_str_equal),
                         .sources = g_ptr_array_new(),
                         .heeded = g_hash_table_new(g_str_hash, g_str_equal)};
        g_hash_table_insert(parser->groups, g_memdup2(&key, sizeof key), group);
    }
    return group;
}

Parser *parser_new(const Build *build, Index *index, Cache *cache, const ParserOptions *options)
{
    Parser *parser = g_new(Parser, 1);
    *parser =
        (Parser){.build = build,
                 .index = index,
                 .cache = cache,
                 .options = options,
                 .pool = pool_new(options->worker, options->jobs),
                 .groups = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, group_free),
                 .precompiled = g_ptr_array_new(),
                 .inputs = g_hash_table_new_full(hash_path, g_str_equal, g_free, NULL),
                 .owned = g_ptr_array_new_with_free_func(parsed_free)};
    list_stand_ins(parser);
    EACH (const Command, command, build->commands) {
        Group *group = group_of(parser, command);
        group->size += !command_is_for_module(command);
        if (!parser->largest || group->size > parser->largest->size)
            parser->largest = group;
    }
    return parser;
}

void parser_free(Parser *parser)
{
    pool_free(parser->pool);
    g_hash_table_unref(parser->groups);
    g_ptr_array_unref(parser->owned);
    json_decref(parser->stand_ins);
    g_ptr_array_unref(parser->precompiled);
    g_hash_table_unref(parser->inputs);
    g_free(parser);
}

GHashTable *parser_inputs(const Parser *parser)
{
    return parser->inputs;
}

/* The name follows from the text, because cached units and precompiled headers refer to it. */
static const char *file_holding(const Parser *parser, const char *text, const char *suffix)
{
    const char *path = intern_printf("%s/results/%016" PRIx64 "-text%s",
                                     cache_directory(parser->cache), digest_text(0, text), suffix);
    g_autofree char *present = read_text(path, NULL);
    if (g_strcmp0(present, text) != 0)
        g_file_set_contents(path, text, -1, NULL);
    return path;
}

static Task *add_task(Parser *parser, GPtrArray *tasks, const Command *command, const char *source)
{
    Task *task = g_new0(Task, 1);
    task->parsed = g_new0(Parsed, 1);
    task->parsed->command = command;
    task->group = group_of(parser, command);
    task->source = source;
    g_ptr_array_add(parser->owned, task->parsed);
    g_ptr_array_add(tasks, task);
    return task;
}

static bool is_clean(const Parsed *parsed)
{
    return parsed && parsed->ir && !parsed->ir->problems_count;
}

static bool has_errors_in(const Parsed *parsed, const char *header)
{
    const IrUnit *ir = parsed ? parsed->ir : NULL;
    for (uint32_t i = 0; ir && i < ir->problems_count; i++)
        if (g_str_has_suffix(ir_string(ir, ir->problems[i].position.file),
                             intern_printf("/%s", header)))
            return true;
    return false;
}

/* Leaves out the headers in which an earlier attempt had errors. */
static void parse_prelude(Parser *parser, Group *group)
{
    g_autoptr(GString) text = g_string_new(NULL);
    EACH (const char, header, parser->options->prelude)
        if (!has_errors_in(group->prelude, header))
            g_string_append_printf(text, "#if __has_include(<%s>)\n#include <%s>\n#endif\n", header,
                                   header);
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func(g_free);
    group->prelude_source = file_holding(parser, text->str, ".h");
    group->prelude = add_task(parser, tasks, group->example, group->prelude_source)->parsed;
    group->prelude->is_prelude = true;
    run_tasks(parser, tasks);
    if (group->prelude->ir)
        group->interface =
            digest_number(((const Task *)tasks->pdata[0])->key, group->prelude->ir->interface);
}

static void make_prelude(Parser *parser, Group *group, GPtrArray *results)
{
    if (group->prelude)
        return;
    parse_prelude(parser, group);
    /* Not every header is meant for modules, or for every configuration. */
    if (group->prelude->ir && !is_clean(group->prelude))
        parse_prelude(parser, group);
    if (!is_clean(group->prelude))
        return;
    const IrUnit *ir = group->prelude->ir;
    for (uint32_t i = 0; i < ir->inputs_count; i++) {
        const char *path = ir_string(ir, ir->inputs[i]);
        if (g_hash_table_add(group->headers, (void *)path) && index_source(parser->index, path))
            g_ptr_array_add(group->sources, (void *)index_source(parser->index, path));
    }
    g_ptr_array_add(parser->precompiled, group);
    g_ptr_array_add(results, group->prelude);
}

static bool heeds(const Parser *parser, const Group *group, const char *macro)
{
    if (!group->sources->len ||
        g_ptr_array_find_with_equal_func(parser->options->harmless, macro, g_str_equal, NULL))
        return false;
    void *answer = NULL;
    if (!g_hash_table_lookup_extended(group->heeded, macro, NULL, &answer))
        g_hash_table_insert(group->heeded, (void *)macro,
                            answer = index_any_mentions(parser->index, group->sources, macro)
                                         ? (void *)macro
                                         : NULL);
    return answer != NULL;
}

/* Whether the command has the group's flags, and at most more macros that its prelude ignores.
 * Before that is parsed, it heeds none. */
static bool fits(const Parser *parser, const Group *group, const Command *command)
{
    const Command *example = group->example;
    if (!commands_search_alike(command, example))
        return false;
    unsigned matched = 0;
    EACH (const char, flag, command->flags) {
        if (matched < example->flags->len && flag == example->flags->pdata[matched])
            matched++;
        else if (!g_str_has_prefix(flag, "-D") ||
                 heeds(parser, group,
                       intern_printf("%.*s", (int)strcspn(flag + 2, "=("), flag + 2)))
            return false;
    }
    return matched == example->flags->len;
}

/* A macro defined before an #include may be meant to change what the prelude's headers say. */
static bool may_share(const Parser *parser, const Group *group, const Command *command)
{
    if (!is_clean(group->prelude) || !index_source(parser->index, command->source))
        return false;
    g_autoptr(GPtrArray) macros = g_ptr_array_new();
    index_early_macros(parser->index, command, macros);
    EACH (const char, macro, macros)
        if (heeds(parser, group, macro))
            return false;
    return true;
}

static void join_a_prelude(const Parser *parser, Task *task)
{
    EACH (Group, group, parser->precompiled)
        if (!task->group->prelude && fits(parser, group, task->parsed->command))
            task->group = group;
}

static bool lacks_header(const Parsed *parsed)
{
    return parsed->ir && missing_header(parsed->ir, parsed->ir->problems);
}

static bool is_loner(Parser *parser, const Command *command, const GPtrArray *commands)
{
    if (fits(parser, parser->largest, command))
        return false;
    unsigned alike = 0;
    EACH (const Command, other, commands)
        alike += fits(parser, group_of(parser, other), command);
    return alike < WORTH_A_PRELUDE;
}

void parser_expect(Parser *parser, const GPtrArray *commands)
{
    parser->fillers = g_ptr_array_new_with_free_func(g_free);
    EACH (const Command, command, commands)
        if (is_loner(parser, command, commands))
            add_task(parser, parser->fillers, command, command->source)->is_trimmed = true;
}

void parser_run(Parser *parser, const GPtrArray *commands, GPtrArray *results)
{
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func(g_free);
    EACH (const Command, command, commands)
        add_task(parser, tasks, command, command->source)->group->wanted++;
    EACH (Task, task, tasks) {
        join_a_prelude(parser, task);
        if (task->group->wanted >= WORTH_A_PRELUDE)
            make_prelude(parser, task->group, results);
    }
    EACH (Task, task, tasks) {
        join_a_prelude(parser, task);
        if (may_share(parser, task->group, task->parsed->command))
            task->parsed->prelude = task->group->prelude;
        task->is_trimmed = parser->index != NULL;
    }
    run_tasks(parser, tasks);

    /* The prelude may declare a name that a file, which does not include it, uses otherwise. And
     * an error counts only if the whole headers give it. */
    g_autoptr(GPtrArray) again = g_ptr_array_new();
    EACH (Task, task, tasks) {
        g_ptr_array_add(results, task->parsed);
        if (!task->is_trimmed || is_clean(task->parsed) || lacks_header(task->parsed))
            continue;
        g_clear_pointer(&task->parsed->ir, ir_close);
        *task->parsed = (Parsed){.command = task->parsed->command};
        task->job.failure = NULL;
        task->is_trimmed = false;
        g_ptr_array_add(again, task);
    }
    run_tasks(parser, again);
}

void parser_run_text(Parser *parser, const char *text, GPtrArray *results)
{
    Group *group = parser->largest;
    make_prelude(parser, group, results);
    if (!is_clean(group->prelude)) {
        g_ptr_array_add(results, group->prelude);
        return;
    }
    g_autoptr(GPtrArray) tasks = g_ptr_array_new_with_free_func(g_free);
    Parsed *parsed =
        add_task(parser, tasks, group->example, file_holding(parser, text, ".c"))->parsed;
    parsed->prelude = group->prelude;
    run_tasks(parser, tasks);
    g_ptr_array_add(results, parsed);
}
