/* Reads compile_commands.json. */
#include "kbuild/internal.h"

#include <jansson.h>

static char **entry_arguments(const json_t *entry, GError **error)
{
    const char *line = json_string_value(json_object_get(entry, "command"));
    const json_t *list = json_object_get(entry, "arguments");
    if (!json_is_array(list)) {
        char **arguments = NULL;
        if (line)
            g_shell_parse_argv(line, NULL, &arguments, error);
        else
            fail(error, "it has neither \"command\" nor \"arguments\"");
        return arguments;
    }
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *argument = json_string_value(json_array_get(list, i));
        if (!argument) {
            fail(error, "an argument is not a string");
            return NULL;
        }
        g_strv_builder_add(arguments, argument);
    }
    return g_strv_builder_end(arguments);
}

static bool is_kernel_code(const Command *command)
{
    return g_ptr_array_find(command->flags, g_intern_string("-D__KERNEL__"), NULL);
}

/* kbuild's database also lists its tools, which are built for the host and with its headers. */
static void drop_host_programs(Build *build)
{
    bool tells = false;
    EACH (const Command, command, build->commands)
        tells |= is_kernel_code(command);
    for (unsigned i = build->commands->len; tells && i-- > 0;)
        if (!is_kernel_code(build->commands->pdata[i]))
            g_ptr_array_remove_index_fast(build->commands, i);
}

bool read_database(Build *build, const char *path, GError **error)
{
    g_autofree char *text = read_text(path, error);
    if (!text)
        return false;
    json_error_t syntax;
    json_auto_t *entries = json_loads(text, 0, &syntax);
    if (!entries)
        return fail(error, "%s:%d: %s", path, syntax.line, syntax.text);
    if (!json_is_array(entries))
        return fail(error, "%s is not a compile database: expected a JSON array", path);
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *home = g_path_get_dirname(whole);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        const char *given = json_string_value(json_object_get(entry, "directory"));
        if (!given)
            return fail(error, "%s: entry %zu has no \"directory\"", path, i + 1);
        build->directory = absolute_path(given, home);
        g_autoptr(GError) problem = NULL;
        g_auto(GStrv) arguments = entry_arguments(entry, &problem);
        Command *command =
            arguments ? command_parse(build, build->directory, arguments, &problem) : NULL;
        if (problem)
            return fail(error, "%s: entry %zu: %s", path, i + 1, problem->message);
        if (command)
            g_ptr_array_add(build->commands, command);
        if (command && !is_file(command->source))
            return fail(error, "%s: entry %zu compiles %s, which does not exist", path, i + 1,
                        command->source);
    }
    drop_host_programs(build);
    return true;
}
