/* What kbuild answered, as the cache keeps it. */
#include "kbuild/internal.h"

/* Neighbours are much alike, so a word that the one before has in the same place is left out. */
static const char SAME[] = "=", OTHER = '+';

static void write_words(const GPtrArray *words, const GPtrArray *before, GString *bytes)
{
    for (unsigned i = 0; i < words->len; i++)
        if (before && i < before->len && before->pdata[i] == words->pdata[i])
            append_string(bytes, SAME);
        else
            append_string(g_string_append_c(bytes, OTHER), words->pdata[i]);
    append_string(bytes, "");
}

static const char *read_words(const char *at, const GPtrArray *before, GPtrArray *words)
{
    for (; *at; at = next_string(at))
        g_ptr_array_add(words, before && *at == *SAME ? before->pdata[words->len]
                                                      : (void *)g_intern_string(at + 1));
    return at + 1;
}

void write_commands(const Build *build, GString *bytes)
{
    write_words(build->failures, NULL, bytes);
    write_words(build->unknown_flags, NULL, bytes);
    const Command *before = &(Command){0};
    EACH (const Command, command, build->commands) {
        g_string_append_printf(bytes, "%u", command->common_dirs);
        append_string(bytes, command->source);
        append_string(bytes, command->object);
        write_words(command->flags, before->flags, bytes);
        write_words(command->include_dirs, before->include_dirs, bytes);
        before = command;
    }
}

void read_commands(Build *build, const char *bytes, size_t size)
{
    const Command *before = &(Command){0};
    const char *at = read_words(bytes, NULL, build->failures);
    for (at = read_words(at, NULL, build->unknown_flags); at < bytes + size;) {
        Command *command = command_new();
        char *source = NULL;
        command->common_dirs = (unsigned)g_ascii_strtoull(at, &source, 10);
        command->source = g_intern_string(source);
        at = next_string(at);
        command->object = g_intern_string(at);
        at = read_words(next_string(at), before->flags, command->flags);
        at = read_words(at, before->include_dirs, command->include_dirs);
        g_ptr_array_add(build->commands, command);
        before = command;
    }
}
