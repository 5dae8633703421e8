/* One parse: what the worker is told, and how the cache keeps its answer. */
#include "load/internal.h"

#include "load/inputs.h"

void list_stand_ins(Parser *parser)
{
    const char *deleted = cache_scratch(parser->cache, ".h");
    g_file_set_contents_full(deleted, "#error this file has been deleted, or is no source\n", -1,
                             G_FILE_SET_CONTENTS_NONE, 0600, NULL);
    parser->stand_ins = json_object();
    GHashTableIter each;
    g_hash_table_iter_init(&each, files_stand_ins(cache_files(parser->cache)));
    for (void *name, *content; g_hash_table_iter_next(&each, &name, &content);)
        json_object_set_new(parser->stand_ins, name, json_string(content ? content : deleted));
    g_autoptr(GPtrArray) secrets = secret_paths(parser->build);
    EACH (const char, path, secrets)
        json_object_set_new(parser->stand_ins, path, json_string(deleted));
}

static json_t *json_strings(const GPtrArray *strings)
{
    json_t *list = json_array();
    EACH (const char, string, strings)
        json_array_append_new(list, json_string(string));
    return list;
}

static GPtrArray *search_path(const Parser *parser, const Parsed *parsed)
{
    const Command *command = parsed->command;
    GPtrArray *folders = g_ptr_array_new();
    g_autofree char *overlays = g_path_get_dirname(parser->options->overlay);
    g_ptr_array_add(folders, (void *)parser->options->overlay);
    g_ptr_array_add(folders, (void *)intern_printf("%s/common", overlays));
    for (unsigned i = 0;
         i < (parsed->is_prelude ? command->common_dirs : command->include_dirs->len); i++)
        g_ptr_array_add(folders, command->include_dirs->pdata[i]);
    return folders;
}

static json_t *clang_arguments(const Parser *parser, const Task *task)
{
    const Parsed *parsed = task->parsed;
    json_t *list =
        json_pack("[s+, s, s, s, s, s]", "--target=", parser->options->target, "-Wno-everything",
                  "-Werror=implicit-function-declaration", "-ferror-limit=0", "-fno-spell-checking",
                  parsed->is_prelude ? "-xc-header" : "-xc");
    g_autoptr(GPtrArray) folders = search_path(parser, parsed);
    EACH (const char, folder, folders)
        json_array_append_new(list, json_sprintf("-I%s", folder));
    EACH (const char, flag, parser->options->flags)
        json_array_append_new(list, json_string(flag));
    const GPtrArray *flags = parsed->command->flags;
    for (unsigned i = 0; i < flags->len; i++) {
        if (parsed->prelude && g_str_equal(flags->pdata[i], "-include"))
            i++;
        else
            json_array_append_new(list, json_string(flags->pdata[i]));
    }
    if (!parsed->prelude && !parsed->is_prelude)
        json_array_append_new(list, json_string("-DPTEFLOW_ALONE"));
    json_array_append_new(list, json_string(task->source));
    return list;
}

/* What the result depends on, besides the prelude and the files that are read. */
static json_t *describe_task(const Parser *parser, const Task *task)
{
    const ParserOptions *options = parser->options;
    return json_pack("{s:o, s:o, s:o, s:i, s:b}", "arguments", clang_arguments(parser, task),
                     "kinds", json_strings(options->kinds), "marked", json_strings(options->marked),
                     "flag_kinds", (int)options->flag_kinds, "trimmed", task->is_trimmed);
}

static Digest task_key(const Parser *parser, const Task *task, const json_t *request)
{
    g_autofree char *identity = json_dumps(request, JSON_COMPACT);
    Digest key =
        digest_text(files_digest(cache_files(parser->cache), parser->options->worker), identity);
    return task->parsed->prelude ? digest_number(key, task->group->interface) : key;
}

static json_t *readable_for(const Parser *parser, const Task *task)
{
    g_autoptr(GPtrArray) paths = readable_paths(parser->build, task->parsed->command);
    g_ptr_array_add(paths, (void *)absolute_path("..", parser->options->overlay));
    g_ptr_array_add(paths, (void *)task->source);
    if (task->parsed->prelude) {
        g_ptr_array_add(paths, (void *)task->group->precompiled);
        g_ptr_array_add(paths, (void *)task->group->prelude_source);
    }
    return json_strings(paths);
}

static void write_request(const Parser *parser, Task *task, json_t *request)
{
    if (task->is_trimmed) {
        const Parsed *parsed = task->parsed;
        g_autoptr(GPtrArray) sources = index_included(
            parser->index, parsed->command, parsed->prelude ? task->group->headers : NULL);
        json_object_set_new(request, "sources", json_strings(sources));
    }
    /* The cache has checked the headers by content; clang would go by their time stamps. */
    const char *const shared[] = {"-include-pch", task->group->precompiled, "-Xclang",
                                  "-fno-validate-pch"};
    for (size_t i = 0; task->parsed->prelude && i < G_N_ELEMENTS(shared); i++)
        json_array_append_new(json_object_get(request, "arguments"), json_string(shared[i]));
    json_object_set_new(request, "readable", readable_for(parser, task));
    json_object_set(request, "stand_ins", parser->stand_ins);
    task->output = cache_scratch(parser->cache, ".ir");
    json_object_set_new(request, "output", json_string(task->output));
    if (task->parsed->is_prelude) {
        task->precompiled = cache_scratch(parser->cache, ".pch");
        json_object_set_new(request, "precompiled", json_string(task->precompiled));
    }
    task->job.request = json_dumps(request, JSON_COMPACT);
    task->job.label = build_relative(parser->build, task->source);
}

static bool find_in_cache(Parser *parser, Task *task)
{
    const char *unit = cache_find_inputs(parser->cache, task->key, parser->inputs);
    if (unit && task->parsed->is_prelude)
        task->group->precompiled = cache_find(parser->cache, task->key + 1);
    if (unit && (!task->parsed->is_prelude || task->group->precompiled))
        task->parsed->ir = ir_open(unit, NULL);
    return task->parsed->ir != NULL;
}

static void take_result(Parser *parser, Task *task)
{
    Parsed *parsed = task->parsed;
    g_autoptr(GError) error = NULL;
    parsed->failure = task->job.failure;
    if (!parsed->failure && !(parsed->ir = ir_open(task->output, &error)))
        parsed->failure = g_intern_string(error->message);
    if (!parsed->ir)
        return;
    task->group->precompiled = parsed->is_prelude ? task->precompiled : task->group->precompiled;
    g_autoptr(GPtrArray) folders = search_path(parser, parsed),
                         inputs = list_inputs(parsed->ir, parser->index, folders);
    EACH (const char, path, inputs)
        add_path(parser->inputs, path);
    cache_keep(parser->cache, task->key, inputs, task->output);
    if (parsed->is_prelude)
        task->group->precompiled =
            cache_keep(parser->cache, task->key + 1, inputs, task->precompiled);
}

static void start_missing(Parser *parser, const GPtrArray *tasks, GPtrArray *missing)
{
    EACH (Task, task, tasks) {
        json_auto_t *request = describe_task(parser, task);
        task->key = task_key(parser, task, request);
        if (find_in_cache(parser, task))
            continue;
        write_request(parser, task, request);
        pool_add(parser->pool, &task->job);
        g_ptr_array_add(missing, task);
    }
}

void run_tasks(Parser *parser, const GPtrArray *tasks)
{
    g_autoptr(GPtrArray) missing = g_ptr_array_new(), fillers = g_steal_pointer(&parser->fillers);
    start_missing(parser, tasks, missing);
    if (fillers && missing->len)
        start_missing(parser, fillers, missing);
    pool_finish(parser->pool);
    EACH (Task, task, missing) {
        take_result(parser, task);
        g_clear_pointer(&task->job.request, free);
    }
}
