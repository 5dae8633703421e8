/* Reduces a compiler's command line to what libclang needs. */
#include "kbuild/internal.h"

#include "base/pattern.h"

/* An allow-list, because gcc has endless options that clang rejects. */
static const char MEANINGFUL[] =
    "^-(nostdinc|std=.*|O.?|m(16|32|64)|f(un)?signed-char|fshort-wchar|ffreestanding|"
    "f(no-)?(PIE|pie|PIC|pic)|fno-builtin.*|fcf-protection.*|fms-extensions|[DU].+)$";

/* A gcc plugin declares what this macro refers to. */
static const char PLUGIN_MACRO[] = "-DLATENT_ENTROPY_PLUGIN";

/* These only name the file in strings. Giving all files one value lets them share headers. */
static const char FILE_NAME_MACRO[] = "^(-D_*KBUILD_(?:MODFILE|BASENAME|MODNAME))=";

static const char *absolute(const char *path, const char *directory)
{
    g_autofree char *whole = g_canonicalize_filename(path, directory);
    return g_intern_string(whole);
}

/* The flag as the parser should see it, or "". */
static const char *parser_flag(const char *flag)
{
    static Pattern *meaningful, *file_name;
    static GHashTable *known;
    if (!known) {
        meaningful = pattern_printf("%s", MEANINGFUL);
        file_name = pattern_printf("%s", FILE_NAME_MACRO);
        known = g_hash_table_new(g_str_hash, g_str_equal);
    }
    const char *result = g_hash_table_lookup(known, flag);
    if (result)
        return result;
    Match match = {0};
    if (pattern_next(file_name, flag, strlen(flag), &match))
        return intern_printf("%s=%s", match_group(&match, flag),
                             strchr(flag, '"') ? "\"kernel\"" : "kernel");
    flag = g_intern_string(flag);
    result = pattern_occurs(meaningful, flag) && !g_str_equal(flag, PLUGIN_MACRO) ? flag : "";
    g_hash_table_insert(known, (void *)flag, (void *)result);
    return result;
}

static bool is_arch_flag(const Build *build, const char *flag)
{
    EACH (const char, prefix, build->flag_prefixes)
        if (g_str_has_prefix(flag, prefix))
            return true;
    return false;
}

/* The value of an option that is written as "-Ix" or as "-I x". */
static const char *option_value(char *const **argument, const char *option)
{
    if (!g_str_has_prefix(**argument, option))
        return NULL;
    const char *joined = **argument + strlen(option);
    return *joined || !(*argument)[1] ? joined : *++*argument;
}

bool command_is_for_module(const Command *command)
{
    return g_ptr_array_find(command->flags, g_intern_static_string("-DMODULE"), NULL);
}

bool commands_search_alike(const Command *a, const Command *b)
{
    return a->common_dirs == b->common_dirs &&
           (!a->common_dirs ||
            memcmp((void *)a->include_dirs->pdata, (void *)b->include_dirs->pdata,
                   a->common_dirs * sizeof(char *)) == 0);
}

void command_free(void *pointer)
{
    Command *command = pointer;
    g_ptr_array_unref(command->flags);
    g_ptr_array_unref(command->include_dirs);
    g_free(command);
}

static Command *command_new(const char *directory)
{
    Command *command = g_new(Command, 1);
    *command = (Command){.directory = g_intern_string(directory),
                         .flags = g_ptr_array_new(),
                         .include_dirs = g_ptr_array_new()};
    return command;
}

const char *add_command(Build *build, const char *directory, char *const *arguments)
{
    Command *command = command_new(directory);
    for (char *const *argument = arguments; *argument; argument++) {
        const char *value = NULL;
        if ((value = option_value(&argument, "-I")) ||
            (value = option_value(&argument, "-isystem"))) {
            add_unique(command->include_dirs, absolute(value, directory));
        } else if ((value = option_value(&argument, "-include"))) {
            g_ptr_array_add(command->flags, "-include");
            g_ptr_array_add(command->flags, (void *)absolute(value, directory));
            if (!command->common_dirs)
                command->common_dirs = command->include_dirs->len;
        } else if (g_str_equal(*argument, "-D") || g_str_equal(*argument, "-U")) {
            const char *option = *argument;
            value = option_value(&argument, option);
            g_ptr_array_add(command->flags, (void *)intern_printf("%s%s", option, value));
        } else if (**argument != '-' && g_str_has_suffix(*argument, ".c")) {
            command->source = absolute(*argument, directory);
        } else if (*(value = parser_flag(*argument))) {
            g_ptr_array_add(command->flags, (void *)value);
        } else if (is_arch_flag(build, *argument)) {
            g_ptr_array_add(command->flags, (void *)g_intern_string(*argument));
        }
    }
    if (!command->common_dirs)
        command->common_dirs = command->include_dirs->len;
    const char *source = command->source;
    if (source)
        g_ptr_array_add(build->commands, command);
    else
        command_free(command);
    return source;
}

/* Neighbours are much alike, so a word that the one before has in the same place is left out. */
static const char SAME[] = "=";

static void write_words(const GPtrArray *words, const GPtrArray *before, GString *bytes)
{
    for (unsigned i = 0; i < words->len; i++)
        append_string(bytes, before && i < before->len && before->pdata[i] == words->pdata[i]
                                 ? SAME
                                 : words->pdata[i]);
    append_string(bytes, "");
}

static const char *read_words(const char *at, const GPtrArray *before, GPtrArray *words)
{
    for (; *at; at = next_string(at))
        g_ptr_array_add(words, before && *at == *SAME ? before->pdata[words->len]
                                                      : (void *)g_intern_string(at));
    return at + 1;
}

void write_commands(const Build *build, GString *bytes)
{
    const Command *before = &(Command){0};
    EACH (const Command, command, build->commands) {
        g_string_append_printf(bytes, "%u", command->common_dirs);
        append_string(bytes, command->source);
        write_words(command->flags, before->flags, bytes);
        write_words(command->include_dirs, before->include_dirs, bytes);
        before = command;
    }
}

void read_commands(Build *build, const char *bytes, size_t size)
{
    const Command *before = &(Command){0};
    for (const char *at = bytes; at < bytes + size;) {
        Command *command = command_new(build->directory);
        char *source = NULL;
        command->common_dirs = (unsigned)g_ascii_strtoull(at, &source, 10);
        command->source = g_intern_string(source);
        at = read_words(next_string(at), before->flags, command->flags);
        at = read_words(at, before->include_dirs, command->include_dirs);
        g_ptr_array_add(build->commands, command);
        before = command;
    }
}
