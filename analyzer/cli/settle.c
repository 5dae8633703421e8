/* What the findings of all engines still need from the source. */
#include "cli/cli.h"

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
    results_read_sources(results, read_source, session);
    results_finish(results);
}
