/* Runs the engines on the tree as the session sees it now, and merges what they find. */
#include "cli/cli.h"

bool choose_engines(const char *list, unsigned *engines, GError **error)
{
    g_auto(GStrv) names = g_strsplit(list ? list : "flow", ",", -1);
    for (char **name = names; *name; name++) {
        unsigned engine = 0;
        if (!choose_word(*name, (const char *[]){"flow", NULL}, "--engines", &engine, error))
            return false;
        *engines |= 1U << engine;
    }
    return *names || fail(error, "--engines names no engine");
}

Results *session_check(Session *session, GError **error)
{
    Results *results =
        check_build(session->model, session->build, session->cache, &session->check, error);
    if (!results)
        return NULL;
    g_ptr_array_add(results->engines, (void *)g_intern_string("flow"));
    settle_findings(session, results);
    return results;
}
