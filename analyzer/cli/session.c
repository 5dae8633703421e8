/* Finds the program's own files, and opens the model, the cache and the build. */
#include "cli/cli.h"

/* The build folder has the layout's parts beside the program; an installation has them where CMake
 * put them. */
static const char *find_own(const char *built, const char *installed, GError **error)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", error);
    if (!self)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(self);
    const char *const places[] = {built, installed};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autofree char *path = realpath(intern_printf("%s/%s", folder, places[i]), NULL);
        if (path)
            return g_intern_string(path);
    }
    fail(error, "cannot find %s: it is neither in %s nor at %s from there", built, folder,
         installed);
    return NULL;
}

const char *find_worker(GError **error)
{
    return find_own("pteflow-parse", INSTALLED_WORKER, error);
}

const char *find_semantic_patches(GError **error)
{
    return find_own("pteflow-cocci", INSTALLED_COCCI, error);
}

Model *load_model(const Options *options, GError **error)
{
    const char *own = find_own("pteflow-rules", INSTALLED_RULES, error);
    if (!own)
        return NULL;
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    g_ptr_array_add(folders, (void *)own);
    for (char **folder = options->rule_dirs; folder && *folder; folder++)
        g_ptr_array_add(folders, *folder);
    return model_load(options->arch ? options->arch : "x86", folders, error);
}

bool session_open(Session *session, const Options *options, const char *tree, GError **error)
{
    session->check = (CheckOptions){.worker = find_worker(error), .jobs = (unsigned)options->jobs};
    session->options = options;
    if (!session->check.worker || !choose_engines(options->engines, &session->engines, error) ||
        !check_writable(options, error) || !(session->model = load_model(options, error)))
        return false;
    const char *folder = options->cache_dir ? options->cache_dir
                                            : intern_printf("%s/pteflow", g_get_user_cache_dir());
    if (!(session->cache = cache_open(options->no_cache ? NULL : folder, error)))
        return false;
    BuildArch arch = {session->model->kbuild_arch, session->model->extra_targets};
    BuildRequest request = {tree,  options->build_dir, options->config, options->database,
                            &arch, session->check.jobs};
    session->build = build_open(&request, session->cache, error);
    return session->build != NULL;
}

void session_close(Session *session)
{
    g_clear_pointer(&session->build, build_free);
    g_clear_pointer(&session->cache, cache_close);
    g_clear_pointer(&session->model, model_free);
}
