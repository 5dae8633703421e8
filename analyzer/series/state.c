/* Shows a state of the series to the analysis: stand-ins for its files, and a command for each. */
#include "series/series.h"

#include "base/scan.h"
#include "config/makefile.h"

static bool is_c_source(const char *file)
{
    return file && g_str_has_suffix(file, ".c");
}

/* As the commands spell it. */
static const char *source_path(const Build *build, const char *file)
{
    return intern_printf("%s/%s", build->view ? build->view : build->tree, file);
}

/* The first command whose source does not sort before the path. */
static unsigned position_of(const Build *build, const char *path)
{
    unsigned low = 0, high = build->commands->len;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (strcmp(((const Command *)build->commands->pdata[middle])->source, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const Command *command_of(const Build *build, const char *file)
{
    const char *path = source_path(build, file);
    unsigned at = position_of(build, path);
    const Command *command = at < build->commands->len ? build->commands->pdata[at] : NULL;
    return command && command->source == path ? command : NULL;
}

static GPtrArray *commands_in(const Build *build, const char *folder)
{
    GPtrArray *commands = g_ptr_array_new();
    const char *prefix = source_path(build, intern_printf("%s/", folder));
    for (unsigned i = position_of(build, prefix); i < build->commands->len; i++) {
        Command *command = build->commands->pdata[i];
        if (!g_str_has_prefix(command->source, prefix))
            break;
        if (!strchr(command->source + strlen(prefix), '/'))
            g_ptr_array_add(commands, command);
    }
    return commands;
}

static const char *folder_of(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return g_intern_string(folder);
}

static bool includes(const Series *series, const char *includer, const char *included)
{
    g_autofree char *text = files_read(series->files, includer, NULL);
    if (!text || !strstr(text, intern_printf("%s\"", strrchr(included, '/') + 1)))
        return false;
    for (Scanner scanner = scanner_new(text); scan_word(&scanner);) {
        if (scanner.role != WORD_LOCAL_INCLUDE)
            continue;
        g_autofree char *path =
            g_canonicalize_filename(span_intern(scanner.word), folder_of(includer));
        if (g_str_equal(path, included))
            return true;
    }
    return false;
}

bool series_compiles(const Series *series, const char *file)
{
    if (command_of(series->build, file))
        return true;
    g_autoptr(GPtrArray) beside = commands_in(series->build, folder_of(file));
    EACH (const Command, command, beside)
        if (includes(series, command->source, source_path(series->build, file)))
            return true;
    return false;
}

static bool is_folder_of_base(const Series *series, const char *folder)
{
    if (!series->base_commit || g_str_equal(folder, "."))
        return is_directory(intern_printf("%s/%s", series->build->tree, folder));
    const char *name =
        intern_printf("%s%s", tree_in_commit(series->work, series->base_commit), folder);
    return succeeded(git_both(series->work, WORDS("cat-file", "-e", name), NULL, NULL));
}

/* The plainest command of the folder. A new folder is built like the one that it is put in. */
static const Command *example_for(const Series *series, const char *file)
{
    const Command *plainest = NULL;
    const char *folder = file;
    do {
        g_autoptr(GPtrArray) commands = commands_in(series->build, folder = folder_of(folder));
        EACH (const Command, command, commands)
            if (!plainest || command->flags->len < plainest->flags->len)
                plainest = command;
    } while (!plainest && !is_folder_of_base(series, folder));
    return plainest;
}

static void add_like(Build *build, const char *file, const Command *example)
{
    Command *command = g_memdup2(example, sizeof *example);
    command->source = source_path(build, file);
    g_ptr_array_ref(command->flags);
    g_ptr_array_ref(command->include_dirs);
    g_ptr_array_insert(build->commands, (int)position_of(build, command->source), command);
}

static void set_commands_aside(Series *series, const char *file)
{
    Build *build = series->build;
    GPtrArray *commands = g_ptr_array_new_with_free_func(command_free);
    unsigned at = position_of(build, source_path(build, file));
    while (command_of(build, file))
        g_ptr_array_insert(commands, 0, g_ptr_array_steal_index(build->commands, at));
    g_hash_table_insert(series->set_aside, (void *)file, commands);
}

static bool is_included_by_change(const Series *series, const GPtrArray *changes, const char *file)
{
    EACH (const Change, change, changes)
        if (change->old_path && is_c_source(change->new_path) &&
            includes(series, source_path(series->build, change->new_path),
                     source_path(series->build, file)))
            return true;
    return false;
}

/* Also if only a later patch lists it: until then it need not compile. */
static bool is_left_to_kbuild(const Series *series, const char *file)
{
    g_autoptr(GPtrArray) no_variables = g_ptr_array_new();
    return series->follows_makefiles &&
           source_condition(series_last_tree(series), file, no_variables) &&
           !source_condition(series_tree(series, series->base), file, no_variables);
}

/* A file that comes back or is renamed keeps its commands, or its lack of them. */
static void give_commands(Series *series, const GPtrArray *changes, const Change *change)
{
    const char *file = change->new_path;
    const GPtrArray *former = g_hash_table_lookup(series->set_aside, file);
    if (!former)
        former = g_hash_table_lookup(series->set_aside, change->old_path);
    if (command_of(series->build, file) || is_left_to_kbuild(series, file))
        return;
    if (former) {
        EACH (const Command, command, former)
            add_like(series->build, file, command);
        return;
    }
    const Command *example = example_for(series, file);
    if (example && !series_compiles(series, file) && !is_included_by_change(series, changes, file))
        add_like(series->build, file, example);
}

static void take_changes(Series *series, const GPtrArray *changes)
{
    EACH (const Change, change, changes) {
        if (!change->old_path || change->old_path == change->new_path)
            continue;
        build_stand_in(series->build, series->files, change->old_path, NULL);
        if (is_c_source(change->old_path))
            set_commands_aside(series, change->old_path);
    }
    EACH (const Change, change, changes)
        if (change->new_path)
            build_stand_in(series->build, series->files, change->new_path,
                           change->blob ? work_path(series->work, change->blob) : NULL);
    EACH (const Change, change, changes)
        if (is_c_source(change->new_path) && change->old_path != change->new_path)
            give_commands(series, changes, change);
}

void series_attach(Series *series, Build *build, Files *files)
{
    series->build = build;
    series->files = files;
    g_autofree char *header =
        read_text(intern_printf("%s/include/generated/autoconf.h", build->directory), NULL);
    g_autofree char *config =
        header ? pattern_replace(own_pattern("^#define (\\w+) "), header, "$1=") : NULL;
    g_clear_pointer(&series->settings, g_hash_table_unref);
    series->settings = config ? settings_read(config) : NULL;
    g_hash_table_remove_all(series->set_aside);
    series->state = series->base;
    if (build->tree != series->work->tree)
        return;
    take_changes(series, series->to_base);
    /* A file that the series adds has no command yet, which does not make it an unbuilt one. */
    GHashTableIter each;
    g_hash_table_iter_init(&each, series->set_aside);
    for (void *commands; g_hash_table_iter_next(&each, NULL, &commands);)
        if (!((GPtrArray *)commands)->len)
            g_hash_table_iter_remove(&each);
}

static GPtrArray *changes_to(const Series *series, const char *state, GError **error)
{
    EACH (const Patch, patch, series->patches)
        if (patch->tree == state && patch->parents->len == 1 &&
            patch->parents->pdata[0] == series->state)
            return g_ptr_array_ref(patch->changes);
    g_autoptr(GPtrArray) changes = compare_trees(series->work, series->state, state, error);
    return changes && write_blobs(series->work, changes, error) ? g_steal_pointer(&changes) : NULL;
}

bool series_enter(Series *series, const char *state, GError **error)
{
    if (state == series->state)
        return true;
    g_autoptr(GPtrArray) changes = changes_to(series, state, error);
    series->state = state;
    if (changes)
        take_changes(series, changes);
    return changes != NULL;
}

bool series_detach(Series *series, GError **error)
{
    if (!series_enter(series, series->base, error))
        return false;
    g_autoptr(GList) paths = g_hash_table_get_keys(files_stand_ins(series->files));
    for (const GList *path = paths; path; path = path->next)
        files_stand_in(series->files, path->data, path->data);
    return true;
}
