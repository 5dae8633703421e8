/* Runs the engines on the tree as the session sees it now, and merges what they find. */
#include "cli/engines.h"

#include "cli/narrow.h"

bool make_external_request(const Session *session, ExternalRequest *request, GError **error)
{
    *request = (ExternalRequest){.model = session->model,
                                 .build = session->build,
                                 .cache = session->cache,
                                 .patch_folder = find_semantic_patches(error),
                                 .only_files = session->only_files,
                                 .selection = session->check.selection,
                                 .found_files = session->found_files,
                                 .cocci = has_bit(session->engines, ENGINE_COCCI),
                                 .sparse = has_bit(session->engines, ENGINE_SPARSE)};
    return request->patch_folder != NULL;
}

static Results *run_flow(Session *session, GError **error)
{
    Results *results =
        check_build(session->model, session->build, session->cache, &session->check, error);
    if (results)
        g_ptr_array_add(results->engines, (void *)g_intern_string("flow"));
    return results;
}

static Results *empty_results(const Session *session)
{
    Results *results = results_new();
    results->tree = session->build->tree;
    results->configuration = session->build->origin;
    results->arch = session->model->arch;
    results->files_in_build = session->build->commands->len;
    return results;
}

Results *session_check(Session *session, GError **error)
{
    g_autoptr(External) external = NULL;
    ExternalRequest request;
    if (session->engines != 1U << ENGINE_FLOW &&
        (!make_external_request(session, &request, error) ||
         !(external = external_start(&request, error))))
        return NULL;
    Results *results =
        has_bit(session->engines, ENGINE_FLOW) ? run_flow(session, error) : empty_results(session);
    if (!results)
        return NULL;
    if (external)
        external_check(external, results);
    add_build_notes(session->build, results);
    settle_findings(session, results);
    if (session->check.selection && !session->only_files)
        narrow_results(session, results);
    return results;
}
