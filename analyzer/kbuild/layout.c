#include "kbuild/layout.h"

#include <stdlib.h>

const char *without_links(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    return g_intern_string(real);
}

static const char *child(const char *folder, const char *name)
{
    return intern_printf("%s/%s", folder, name);
}

/* NULL for the root. */
static const char *parent(const char *path)
{
    return path[1] ? absolute_path("..", path) : NULL;
}

bool is_kernel_tree(const char *folder)
{
    return is_directory(child(folder, "include/linux")) && is_directory(child(folder, "arch"));
}

bool has_source(const char *tree)
{
    return is_file(child(tree, "init/main.c"));
}

bool is_headers_package(const char *folder)
{
    return is_kernel_tree(folder) && is_directory(child(folder, "scripts")) && !has_source(folder);
}

const char *tree_of_build(const char *folder)
{
    if (!is_file(child(folder, ".config")))
        return NULL;
    /* kbuild and the distributions leave a makefile that only includes the tree's. */
    g_autofree char *makefile = read_text(child(folder, "Makefile"), NULL);
    const char *included = makefile ? first_group("^include ([^$\\s]+)/Makefile$", makefile) : NULL;
    const char *const candidates[] = {included ? absolute_path(included, folder) : NULL,
                                      child(folder, "source"), folder};
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++)
        if (candidates[i] && is_kernel_tree(candidates[i]))
            return without_links(candidates[i]);
    return NULL;
}

const char *tree_around(const char *path)
{
    while (path && !(is_kernel_tree(path) && has_source(path)))
        path = parent(path);
    return path;
}

/* Whether the makefile that kbuild would read in the folder has such a line. */
static bool kbuild_says(const char *folder, const char *pattern)
{
    const char *own = child(folder, "Kbuild");
    g_autofree char *text = read_text(is_file(own) ? own : child(folder, "Makefile"), NULL);
    return text && text_matches(pattern, text);
}

const char *module_around(const char *path)
{
    const char *top = path;
    while (top && !is_file(child(top, "Kbuild")) && !kbuild_says(top, "\\bobj-"))
        top = parent(top);
    /* A folder that another descends into may need the flags of that one. */
    for (const char *above = top ? parent(top) : NULL; above; above = parent(above))
        if (kbuild_says(above, intern_printf("\\bobj-(?:.|\\\\\\n)*[\\s=]\\Q%s\\E/(?!\\S)",
                                             top + strlen(above) + (above[1] != 0))))
            top = above;
    return top && !is_kernel_tree(top) ? top : NULL;
}

bool lies_in_module(const Build *build, const char *path)
{
    if (!build->module)
        return false;
    const char *const kernel[] = {build->tree, build->view, build->directory};
    for (size_t i = 0; i < G_N_ELEMENTS(kernel); i++)
        if (kernel[i] && path_lies_in(path, kernel[i]) &&
            !(path_lies_in(path, build->module) && path_lies_in(build->module, kernel[i])))
            return false;
    return true;
}

/* A name that the kernel has too stays the kernel's. */
static bool is_taken(const Build *build, const char *name)
{
    return is_file(child(build->tree, name)) || is_file(child(build->directory, name));
}

const char *name_in_module(const Build *build, const char *path)
{
    const char *name = lies_in_module(build, path) && path_lies_in(path, build->module)
                           ? path + strlen(build->module)
                           : "";
    return *name && !is_taken(build, name + 1) ? name + 1 : NULL;
}

const char *path_in_module(const Build *build, const char *name)
{
    if (!build->module)
        return NULL;
    const char *path = absolute_path(name, build->module);
    return lies_in_module(build, path) && is_file(path) && (*name == '/' || !is_taken(build, name))
               ? path
               : NULL;
}
