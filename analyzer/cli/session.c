/* Finds the program's own files, and opens the model, the cache and the build. */
#include "cli/cli.h"

#include "base/cores.h"
#include "model/read.h"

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

static Model *load_arch(const Options *options, const char *arch, GError **error)
{
    const char *own = find_own("pteflow-rules", INSTALLED_RULES, error);
    return own ? model_load(arch ? arch : "x86", own, options->rule_dirs, error) : NULL;
}

Model *load_model(const Options *options, GError **error)
{
    return load_arch(options, options->arch, error);
}

/* Without --arch, the configuration chooses. */
static Model *load_fitting_model(const Options *options, const BuildRequest *request,
                                 GError **error)
{
    const char *origin = NULL, *configured = configured_arch(request, &origin);
    g_autoptr(Model) model = load_arch(options, options->arch ? options->arch : configured, error);
    if (!model && configured && !options->arch)
        g_prefix_error(error, "%s is for %s: ", origin, configured);
    if (!model || !configured || g_str_equal(configured, model->kbuild_arch))
        return g_steal_pointer(&model);
    fail(error,
         "%s is for %s, not %s; leave out --arch, or give a configuration such as "
         "--config defconfig",
         origin, configured, model->arch);
    return NULL;
}

bool session_begin(Session *session, const Options *options, const char *tree, GError **error)
{
    session->check = (CheckOptions){.worker = find_worker(error), .jobs = (unsigned)options->jobs};
    session->options = options;
    session->found_files = g_ptr_array_new();
    cores_allow(session->check.jobs);
    BuildRequest request = {tree, options->build_dir, options->config, options->database,
                            .jobs = session->check.jobs};
    if (!session->check.worker || !choose_engines(options->engines, &session->engines, error) ||
        !check_writable(options, error) ||
        !(session->model = load_fitting_model(options, &request, error)))
        return false;
    if (!(session->cache = cache_open(options->cache_dir, error)))
        return false;
    const Model *model = session->model;
    session->arch =
        (BuildArch){model->kbuild_arch, model->extra_targets,      model->flag_rules,
                    model->toolchain,   model->toolchain_programs, model->toolchain_packages};
    request.arch = &session->arch;
    request.module = options->module;
    request.makefiles = absolute_path("kbuild", model->own_folder);
    if (!request.database &&
        !(request.tracer = find_own("pteflow-trace.so", INSTALLED_TRACER, error)))
        return false;
    session->request = request;
    return choose_shipped(session, error);
}

bool session_open_build(Session *session, GError **error)
{
    Build *build = build_open(&session->request, session->cache, error);
    if (!build)
        return false;
    g_clear_pointer(&session->build, build_free);
    session->build = build;
    return true;
}

bool session_open(Session *session, const Options *options, const char *tree, GError **error)
{
    return session_begin(session, options, tree, error) && session_open_build(session, error);
}

void add_build_notes(const Build *build, Results *results)
{
    EACH (const char, failure, build->failures)
        add_note(results->failures, (Where){0}, failure);
    EACH (const char, limit, build->limits)
        add_note(results->limits, (Where){0}, limit);
    EACH (const char, flag, build->unknown_flags)
        add_note(results->limits, (Where){0},
                 intern_printf("the compiler's flag %s is unknown, and was left out", flag));
}

void session_close(Session *session)
{
    g_clear_pointer(&session->found_files, g_ptr_array_unref);
    g_clear_pointer(&session->build, build_free);
    g_clear_pointer(&session->cache, cache_close);
    g_clear_pointer(&session->model, model_free);
}
