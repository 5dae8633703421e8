/* What the compiler may read. A patch can #include any path, and what it gets may end in a report
 * that is published. */
#include "kbuild/internal.h"

static bool uses_system_headers(const Command *command)
{
    return !g_ptr_array_find(command->flags, g_intern_static_string("-nostdinc"), NULL);
}

static void add_root(GPtrArray *roots, const char *path)
{
    EACH (const char, root, roots)
        if (path_lies_in(path, root))
            return;
    g_ptr_array_add(roots, (void *)g_intern_string(path));
}

/* A package of headers may be made of links into a second one, which all its flavours share. */
static const char *shared_headers(const Build *build)
{
    g_autofree char *real =
        build->lacks_source ? realpath(intern_printf("%s/include/linux", build->tree), NULL) : NULL;
    return real && g_str_has_suffix(real, "/include/linux") ? absolute_path("../..", real) : NULL;
}

GPtrArray *readable_paths(const Build *build, const Command *command)
{
    GPtrArray *roots = g_ptr_array_new();
    g_autofree char *beside = g_path_get_dirname(command->source);
    const char *const own[] = {build->tree,   build->view,           build->directory,
                               build->module, shared_headers(build), beside};
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        if (own[i])
            add_root(roots, own[i]);
    EACH (const char, folder, command->include_dirs)
        add_root(roots, folder);
    EACH (const char, flag, command->flags)
        if (g_path_is_absolute(flag))
            add_root(roots, flag);
    g_auto(GStrv) system =
        g_strsplit(uses_system_headers(command) ? COMPILER_HEADERS : "", ":", -1);
    for (char **folder = system; *folder; folder++)
        add_root(roots, *folder);
    return roots;
}

GPtrArray *secret_paths(const Build *build)
{
    GPtrArray *paths = g_ptr_array_new();
    g_ptr_array_add(paths, (void *)intern_printf("%s/.git", build->tree));
    if (build->view)
        add_unique(paths, intern_printf("%s/.git", build->view));
    if (build->module)
        add_unique(paths, intern_printf("%s/.git", build->module));
    return paths;
}

bool may_read(const Build *build, const Command *command, const char *path)
{
    if (strstr(path, "/.git/") || g_str_has_suffix(path, "/.git")) {
        g_autoptr(GPtrArray) secrets = secret_paths(build);
        EACH (const char, secret, secrets)
            if (path_lies_in(path, secret))
                return false;
    }
    if (path_lies_in(path, build->tree) || path_lies_in(path, build->directory))
        return true;
    g_autoptr(GPtrArray) roots = readable_paths(build, command);
    EACH (const char, root, roots)
        if (path_lies_in(path, root))
            return true;
    return false;
}
