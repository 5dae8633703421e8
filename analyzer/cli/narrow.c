#include "cli/narrow.h"

static bool is_about(const Selection *selection, const Finding *finding)
{
    bool is_in = selection_has(selection, finding->where.file);
    for (unsigned i = 0; i < finding->trace->len; i++)
        is_in |= selection_has(selection, g_array_index(finding->trace, Note, i).where.file);
    for (unsigned i = 0; i < finding->places->len; i++)
        is_in |= selection_has(selection, g_array_index(finding->places, Where, i).file);
    return is_in;
}

void narrow_findings(const Selection *selection, Results *results)
{
    for (unsigned i = results->findings->len; i-- > 0;)
        if (!is_about(selection, results->findings->pdata[i]))
            g_ptr_array_remove_index(results->findings, i);
}

void narrow_searched_findings(const Selection *selection, Results *results)
{
    for (unsigned i = results->findings->len; i-- > 0;) {
        const Finding *finding = results->findings->pdata[i];
        if (!g_str_equal(finding->engine, "flow") && !is_about(selection, finding))
            g_ptr_array_remove_index(results->findings, i);
    }
}

static void narrow_notes(const Selection *selection, GArray *notes)
{
    for (unsigned i = notes->len; i-- > 0;) {
        const char *file = g_array_index(notes, Note, i).where.file;
        if (file && *file && !selection_has(selection, file))
            g_array_remove_index(notes, i);
    }
}

/* The names of the files that the build compiles, or that compiled code comes from. */
static GHashTable *list_compiled(const Build *build, const Results *results)
{
    GHashTable *names = g_hash_table_new(NULL, NULL);
    EACH (const Command, command, build->commands)
        g_hash_table_add(names, (void *)build_relative(build, command->source));
    GHashTableIter each;
    g_hash_table_iter_init(&each, results->compiled);
    for (void *file; g_hash_table_iter_next(&each, &file, NULL);)
        g_hash_table_add(names, (void *)g_intern_string(file));
    return names;
}

typedef struct {
    const Build *build;
    const char *selected;
    GHashTable *compiled;
    unsigned sources, left_out;
    const char *example; /* of those that are left out */
} Census;

static void count_sources(Census *census, const char *folder)
{
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (*name == '.' || !lies_in_selected(census->build, path, census->selected))
            continue;
        /* A build writes the second kind. */
        if (g_str_has_suffix(name, ".c") && !g_str_has_suffix(name, ".mod.c")) {
            const char *file = build_relative(census->build, path);
            census->sources++;
            if (g_hash_table_contains(census->compiled, file))
                continue;
            if (!census->left_out++ || strcmp(file, census->example) < 0)
                census->example = file;
        } else if (is_directory(path) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
            count_sources(census, path);
        }
    }
}

static const char *shown_name(const Build *build, const char *path)
{
    return path == build->module || path == build->tree ? path : build_relative(build, path);
}

static void note_folder(const Build *build, const char *folder, GHashTable *compiled,
                        Results *results)
{
    Census census = {build, folder, compiled, .example = ""};
    count_sources(&census, folder);
    if (!census.left_out)
        return;
    const char *name = shown_name(build, folder);
    if (census.left_out == census.sources)
        add_note(results->failures, (Where){0},
                 intern_printf("this configuration compiles no C file of %s", name));
    else
        add_note(results->limits, (Where){0},
                 intern_printf("this configuration does not compile %u of the %u C files of %s, "
                               "such as %s",
                               census.left_out, census.sources, name, census.example));
}

static void note_file(const Session *session, const char *path, GHashTable *compiled,
                      Results *results)
{
    Where where = {.file = build_relative(session->build, path)};
    if (g_hash_table_contains(compiled, where.file))
        return;
    g_autofree char *text = read_text(path, NULL);
    g_autoptr(GPtrArray) headers = g_ptr_array_new();
    if (g_str_has_suffix(path, ".c") &&
        (!text || concerns_page_tables(session->model, session->build->tree, path, text, headers)))
        add_note(results->failures, where, "this configuration does not compile the file");
    else
        add_note(results->limits, where, "no code that was analysed lies in the file");
}

static void note_paths(const Session *session, Results *results)
{
    const Build *build = session->build;
    g_autoptr(GHashTable) compiled = list_compiled(build, results);
    const char *names = "";
    EACH (const char, path, session->check.selection->paths) {
        if (path != build->module)
            names = join_text(names, ", ", shown_name(build, path));
        else if (session->check.selection->paths->len > 1)
            names = join_text(names, ", ", "the module");
        if (results_ran(results, "flow") && is_directory(path))
            note_folder(build, path, compiled, results);
        else if (results_ran(results, "flow"))
            note_file(session, path, compiled, results);
    }
    if (*names)
        add_note(results->limits, (Where){0}, intern_printf("this report is only on %s", names));
}

void narrow_results(const Session *session, Results *results)
{
    const Selection *selection = session->check.selection;
    narrow_findings(selection, results);
    narrow_notes(selection, results->limits);
    narrow_notes(selection, results->unsupported);
    for (unsigned i = results->files->len; i-- > 0;)
        if (!selection_has(selection, results->files->pdata[i]))
            g_ptr_array_remove_index(results->files, i);
    results->files_in_build = 0;
    EACH (const Command, command, session->build->commands)
        results->files_in_build +=
            selection_has(selection, build_relative(session->build, command->source));
    note_paths(session, results);
    sort_notes(results->limits);
    sort_notes(results->failures);
}
