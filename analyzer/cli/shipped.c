/* The configurations that the model brings along, as files for kbuild. */
#include "cli/cli.h"

#include "config/settings.h"

bool use_config_text(Session *session, const char *name, const char *text, GError **error)
{
    Digest key = digest_text(digest_text(0, "configuration"), text);
    const char *path = cache_find(session->cache, key);
    g_autofree char *kept = path ? read_text(path, NULL) : NULL;
    if (g_strcmp0(kept, text)) {
        const char *scratch = cache_scratch(session->cache, ".config");
        if (!g_file_set_contents(scratch, text, -1, error))
            return false;
        path = cache_keep(session->cache, key, NULL, scratch);
    }
    session->request.config = path;
    session->request.config_name = name;
    return true;
}

static const char *origin_of(const Session *session, const Configuration *shipped)
{
    return intern_printf("%s/%s", session->request.tree, shipped->from);
}

bool has_shipped(const Session *session, const Configuration *shipped)
{
    return is_file(origin_of(session, shipped));
}

/* To the analysis a module is the same code, and options are simpler with two values. */
bool use_shipped(Session *session, const Configuration *shipped, GError **error)
{
    g_autofree char *own = read_text(origin_of(session, shipped), error);
    if (!own)
        return false;
    g_autoptr(GString) text = g_string_new(own);
    g_string_append_c(text, '\n');
    g_string_replace(text, "=m\n", "=y\n", 0);
    EACH (const char, option, shipped->disabled)
        set_option(text, option, "n");
    EACH (const char, option, shipped->enabled)
        set_option(text, option, "y");
    return use_config_text(session, g_intern_string(shipped->named.name), text->str, error);
}

bool choose_shipped(Session *session, GError **error)
{
    const BuildRequest *request = &session->request;
    bool has_none = !request->config && !request->build_dir && !request->database &&
                    !is_file(intern_printf("%s/.config", request->tree));
    EACH (const Configuration, shipped, session->model->configurations)
        if (has_none
                ? has_shipped(session, shipped)
                : !g_strcmp0(request->config, shipped->named.name) && !is_file(request->config))
            return use_shipped(session, shipped, error);
    return true;
}
