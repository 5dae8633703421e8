/* Chooses where the compile commands come from. */
#include "kbuild/internal.h"

#include "base/pattern.h"
#include "kbuild/layout.h"

#include <errno.h>

enum { NAMES_SHOWN = 3 };

static const char *below(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

const char *build_relative(const Build *build, const char *path)
{
    const char *real = without_links(path);
    const char *relative = below(real ? real : path, build->directory);
    if (!relative)
        relative = below(real ? real : path, build->tree);
    if (!relative)
        relative = below(path, build->tree);
    if (!relative && build->view)
        relative = below(path, build->view);
    if (!relative)
        relative = name_in_module(build, real ? real : path);
    return g_intern_string(relative ? relative : path);
}

static bool find_tree(Build *build, const BuildRequest *request, GError **error)
{
    build->tree = without_links(request->tree);
    if (!build->tree)
        return fail(error, "%s: %s", request->tree, g_strerror(errno));
    const char *const needed[] = {"Makefile", "include/linux",
                                  intern_printf("arch/%s", request->arch->arch)};
    /* A compile database stands in for kbuild. */
    for (size_t i = request->database ? 1 : 0; i < G_N_ELEMENTS(needed); i++)
        if (!g_file_test(intern_printf("%s/%s", build->tree, needed[i]), G_FILE_TEST_EXISTS))
            return fail(error, "%s is not a Linux source tree: it has no %s", request->tree,
                        needed[i]);
    return true;
}

/* Sets build->directory if the user has a prepared one. Returns a file or a make target. */
static const char *find_configuration(Build *build, const BuildRequest *request, GError **error)
{
    if (request->config) {
        build->origin =
            g_intern_string(request->config_name ? request->config_name : request->config);
        if (is_file(request->config))
            return without_links(request->config);
        bool target = text_matches("\\A\\w[\\w.-]*config\\z", request->config);
        if (!target)
            fail(error, "--config %s is neither a file nor a target such as defconfig",
                 request->config);
        return target ? build->origin : NULL;
    }
    const char *folder = request->build_dir ? without_links(request->build_dir) : build->tree;
    const char *file = folder ? intern_printf("%s/.config", folder) : NULL;
    if (file && is_file(file)) {
        build->origin =
            request->build_dir ? intern_printf("%s/.config", request->build_dir) : ".config";
        build->directory = is_prepared(folder) && !request->replaced ? folder : NULL;
        return file;
    }
    if (!request->build_dir)
        return build->origin = "defconfig";
    fail(error, "--build %s is not a configured build folder: it has no .config",
         request->build_dir);
    return NULL;
}

static const char *some_of(const GPtrArray *names)
{
    const char *text = "";
    for (unsigned i = 0; i < MIN(names->len, NAMES_SHOWN); i++)
        text = join_text(text, ", ", names->pdata[i]);
    return names->len > NAMES_SHOWN
               ? intern_printf("%s and %u more", text, names->len - NAMES_SHOWN)
               : text;
}

/* kbuild has a rule for such a source, or it would be a failure. */
static void drop_ungenerated_sources(Build *build, Files *files)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (unsigned i = build->commands->len; i-- > 0;) {
        const char *source = ((const Command *)build->commands->pdata[i])->source;
        if (files_stamp(files, source))
            continue;
        add_unique(names, build_relative(build, source));
        g_ptr_array_remove_index_fast(build->commands, i);
    }
    g_ptr_array_sort(names, compare_strings);
    if (names->len)
        g_ptr_array_add(
            build->limits,
            (void *)intern_printf("only a full build generates these, so they were not read: %s",
                                  some_of(names)));
}

static void note_lost_options(Build *build, const char *config)
{
    const char *used = intern_printf("%s/.config", build->directory);
    /* A target has no options to lose, and a prepared folder is used as it is. */
    if (!g_path_is_absolute(config) || g_str_equal(config, used))
        return;
    g_autoptr(GPtrArray) lost = g_ptr_array_new();
    const char *maker = find_lost_options(config, used, lost);
    if (lost->len)
        g_ptr_array_add(build->limits,
                        (void *)intern_printf("the configuration is from %s, and with the compiler "
                                              "that is here these options are off: %s",
                                              maker, some_of(lost)));
}

static bool commands_from_kbuild(Build *build, const BuildRequest *request, Cache *cache,
                                 GError **error)
{
    if (request->module && !has_source(build->tree))
        return use_headers(build, request, error);
    const char *config = find_configuration(build, request, error);
    if (!config || !ask_kbuild(build, request, config, cache, error))
        return false;
    drop_ungenerated_sources(build, cache_files(cache));
    note_lost_options(build, config);
    return true;
}

/* Returns whether a command compiles a file of the tree. A compile database may reach the tree
 * through a link, which then is its view. */
static bool find_tree_in_commands(Build *build)
{
    bool found = false;
    EACH (const Command, command, build->commands) {
        const char *relative = below(without_links(command->source), build->tree);
        found |= relative != NULL;
        if (relative && !build->view && g_str_has_suffix(command->source, relative))
            build->view = intern_printf(
                "%.*s", (int)(strlen(command->source) - strlen(relative) - 1), command->source);
        if (found && build->view)
            break;
    }
    return found;
}

Build *build_new(GArray *flag_rules)
{
    Build *build = g_new(Build, 1);
    *build = (Build){.commands = g_ptr_array_new_with_free_func(command_free),
                     .failures = g_ptr_array_new(),
                     .limits = g_ptr_array_new(),
                     .flag_rules = flag_rules,
                     .parser_flags = g_hash_table_new_full(hash_path, g_str_equal, g_free, NULL),
                     .unknown_flags = g_ptr_array_new(),
                     .response_files = g_ptr_array_new()};
    return build;
}

Build *build_open(const BuildRequest *request, Cache *cache, GError **error)
{
    g_autoptr(Build) build = build_new(request->arch->flag_rules);
    build->origin = g_intern_string(request->database);
    if (!find_tree(build, request, error) ||
        !(request->database ? read_database(build, request->database, error)
                            : commands_from_kbuild(build, request, cache, error)))
        return NULL;
    build->lacks_source = !find_tree_in_commands(build);
    if (build->lacks_source && !request->module) {
        fail(error, "%s compiles no C file of %s", build->origin, request->tree);
        return NULL;
    }
    if (request->module && !add_module(build, request, cache, error))
        return NULL;

    g_ptr_array_sort(build->commands, compare_commands);
    for (unsigned i = build->commands->len; i-- > 1;)
        if (!compare_commands(&build->commands->pdata[i - 1], &build->commands->pdata[i]))
            g_ptr_array_remove_index(build->commands, i);
    return g_steal_pointer(&build);
}

/* The path as our commands spell it, which may be through the view. */
static const char *own_spelling(const Build *build, const char *path)
{
    const char *real = without_links(path), *relative = real ? below(real, build->tree) : NULL;
    if (!relative || !build->view)
        return path;
    const char *viewed = intern_printf("%s/%s", build->view, relative);
    return is_file(viewed) ? viewed : path;
}

/* A build in the tree names no folder twice, and leaves out the source's own. */
static GPtrArray *meaning_of(const Build *build, const Command *command)
{
    GPtrArray *words = g_ptr_array_new();
    g_autofree char *beside = g_path_get_dirname(build_relative(build, command->source));
    EACH (const char, folder, command->include_dirs)
        if (is_directory(folder) && !g_str_equal(build_relative(build, folder), beside))
            add_unique(words, build_relative(build, folder));
    EACH (const char, flag, command->flags)
        g_ptr_array_add(words,
                        (void *)(g_path_is_absolute(flag) ? build_relative(build, flag) : flag));
    return words;
}

void build_use_command(Build *build, Command *command)
{
    command->source = own_spelling(build, command->source);
    g_autoptr(GPtrArray) wanted = meaning_of(build, command);
    /* One that means the same stays, so that all the files of a make share one analysis. */
    EACH (const Command, listed, build->commands) {
        g_autoptr(GPtrArray) meaning =
            listed->source == command->source ? meaning_of(build, listed) : NULL;
        if (meaning && !compare_words(meaning, wanted)) {
            command_free(command);
            return;
        }
    }
    for (unsigned i = build->commands->len; i-- > 0;)
        if (((const Command *)build->commands->pdata[i])->source == command->source)
            g_ptr_array_remove_index(build->commands, i);
    g_ptr_array_add(build->commands, command);
    g_ptr_array_sort(build->commands, compare_commands);
}

void build_stand_in(const Build *build, Files *files, const char *file, const char *replacement)
{
    if (path_in_module(build, file)) {
        files_stand_in(files, path_in_module(build, file), replacement);
        return;
    }
    const char *path = intern_printf("%s/%s", build->tree, file);
    files_stand_in(files, path, replacement);
    const char *alias = intern_printf("%s/%s", build->view ? build->view : build->tree, file);
    files_stand_in(files, alias, g_strcmp0(replacement, path) ? replacement : alias);
}

const char *build_absolute(const Build *build, const char *file)
{
    if (g_path_is_absolute(file))
        return file;
    if (path_in_module(build, file))
        return path_in_module(build, file);
    const char *generated = intern_printf("%s/%s", build->directory, file),
               *own = intern_printf("%s/%s", build->tree, file);
    return !is_file(own) && is_file(generated) ? generated : own;
}

void build_free(Build *build)
{
    GPtrArray *const lists[] = {build->commands, build->failures, build->limits,
                                build->unknown_flags, build->response_files};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_hash_table_unref(build->parser_flags);
    g_free(build);
}
