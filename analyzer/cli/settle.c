/* What the findings of all engines still need from the source. */
#include "cli/cli.h"

#include "results/baseline.h"
#include "results/identity.h"
#include "results/suppress.h"

const char *tree_commit(const char *tree)
{
    /* Naming the folder keeps git from taking a repository that merely lies around the tree. */
    const char *repository = intern_printf("%s/.git", tree);
    const char *command[] = {"git", "--git-dir", repository, "rev-parse", "--verify", "HEAD", NULL};
    g_autofree char *answer = NULL;
    int status = 0;
    bool known =
        g_file_test(repository, G_FILE_TEST_EXISTS) &&
        g_spawn_sync(NULL, (char **)command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                     NULL, NULL, &answer, NULL, &status, NULL) &&
        !status;
    return known ? g_intern_string(g_strchomp(answer)) : NULL;
}

static char *read_source(const void *pointer, const char *file)
{
    const Session *session = pointer;
    return files_read(cache_files(session->cache), build_absolute(session->build, file), NULL);
}

void settle_findings(const Session *session, Results *results)
{
    results->commit = tree_commit(session->build->tree);
    g_autoptr(GPtrArray) rules = g_ptr_array_new();
    EACH (const Rule, rule, session->model->rules)
        g_ptr_array_add(rules, (void *)g_intern_string(rule->id));
    results_finish(results);
    results_suppress(results, rules, read_source, session);
    results_finish(results);
    results_read_sources(results, read_source, session);
    give_anchors(results->findings);
    if (session->options->baseline_run)
        baseline_mark_old(session->options->baseline_run, results);
}
