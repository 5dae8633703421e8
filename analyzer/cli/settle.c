/* What the findings of all engines still need from the source. */
#include "cli/cli.h"

#include "results/baseline.h"
#include "results/directive.h"
#include "results/identity.h"
#include "results/suppress.h"
#include "series/git.h"

/* What holds for every state of a series. Like interned strings, it lasts as long as the process.
 */
static struct {
    const char *tree, *commit;
    GHashTable *plain; /* the interned paths of contents without a suppression */
} known;

static const char *tree_commit(const char *tree)
{
    /* Naming the folder keeps git from taking a repository that merely lies around the tree. */
    const char *repository = intern_printf("%s/.git", tree);
    const char *const *command =
        WORDS("git", "--git-dir", repository, "rev-parse", "--verify", "HEAD");
    return g_file_test(repository, G_FILE_TEST_EXISTS)
               ? first_line(run_program(command, NULL, NULL))
               : NULL;
}

/* A report is passed on, and the rest of the path means nothing on another machine. */
static const char *last_two_names(const char *path)
{
    const char *slash = g_path_is_absolute(path) ? strrchr(path, '/') : NULL;
    const char *before = slash ? memrchr(path, '/', (size_t)(slash - path)) : NULL;
    return before ? g_intern_string(before + 1) : path;
}

static char *read_source(const void *pointer, const char *file)
{
    const Session *session = pointer;
    return files_read(cache_files(session->cache), build_absolute(session->build, file), NULL);
}

static char *read_if_suppressing(const void *pointer, const char *file)
{
    const Session *session = pointer;
    const Build *build = session->build;
    const char *content = g_intern_string(files_actual(
        cache_files(session->cache),
        build->module ? build_absolute(build, file) : intern_printf("%s/%s", build->tree, file)));
    if (!content || g_hash_table_contains(known.plain, content))
        return NULL;
    g_autofree char *source = read_source(session, file);
    if (source && mentions_directive(source))
        return g_steal_pointer(&source);
    g_hash_table_add(known.plain, (void *)content);
    return NULL;
}

void settle_findings(const Session *session, Results *results)
{
    if (!known.plain)
        known.plain = g_hash_table_new(NULL, NULL);
    if (session->build->module)
        results->tree = session->build->module;
    if (known.tree != results->tree)
        known.commit = tree_commit(known.tree = results->tree);
    results->commit = known.commit;
    results->configuration = last_two_names(session->build->origin);
    g_autoptr(GPtrArray) rules = g_ptr_array_new();
    EACH (const Rule, rule, session->model->rules)
        g_ptr_array_add(rules, (void *)g_intern_string(rule->id));
    results_finish(results);
    results_suppress(results, rules, read_if_suppressing, session);
    results_finish(results);
    results_read_sources(results, read_source, session);
    give_anchors(results->findings);
    if (session->options->baseline_run)
        baseline_mark_old(session->options->baseline_run, results);
}
