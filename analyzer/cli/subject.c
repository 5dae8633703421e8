#include "cli/subject.h"

#include "kbuild/layout.h"

#include <sys/utsname.h>

/* A folder inside a kernel's source is part of that, whatever its makefile says. */
static const char *external_module(const char *path)
{
    return path && !tree_around(path) && !is_kernel_tree(path) && !tree_of_build(path)
               ? module_around(path)
               : NULL;
}

/* A build folder stands for its tree too. Anything else is left for session_open() to judge. */
static bool take_kernel(Subject *subject, const char *name, GError **error)
{
    const char *folder = without_links(name), *tree = folder ? tree_of_build(folder) : NULL;
    const char *around = folder && !tree && !is_kernel_tree(folder) ? tree_around(folder) : NULL;
    if (around)
        return fail(error,
                    "%s is not a Linux source tree, but lies in one: run pteflow check %s %s", name,
                    around, name);
    Options *options = &subject->options;
    subject->tree = tree && tree != folder ? tree : name;
    if (tree && tree != folder && !options->build_dir && !options->config && !options->database)
        options->build_dir = (char *)name;
    return true;
}

/* For a module that is given alone: the kernel of --build, or else the one that is running. */
static bool take_usual_kernel(Subject *subject, GError **error)
{
    struct utsname system;
    const char *given = subject->options.build_dir;
    const char *name =
        given ? given
              : intern_printf("/lib/modules/%s/build", uname(&system) ? "" : system.release);
    const char *folder = without_links(name);
    if (folder && tree_of_build(folder))
        return take_kernel(subject, name, error);
    return fail(error,
                "%s is an external module, and %s is no kernel to build it against: install the "
                "kernel's headers, or run pteflow check KERNEL %s",
                subject->options.operands[0], name, subject->options.operands[0]);
}

/* As the shell would find it, or else from the top of the module or the tree. */
static const char *find_path(const Subject *subject, const char *name)
{
    const char *tree = without_links(subject->tree), *first = subject->options.operands[0];
    const char *const candidates[] = {without_links(name),
                                      without_links(absolute_path(name, without_links(first))),
                                      without_links(absolute_path(name, tree))};
    for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++)
        if (candidates[i] && (path_lies_in(candidates[i], tree) || external_module(candidates[i])))
            return candidates[i];
    return NULL;
}

static bool take_path(Subject *subject, const char *name, GError **error)
{
    const char *path = find_path(subject, name), *first = subject->options.operands[0];
    if (!path && !without_links(name))
        return fail(error, "there is no %s, here or in %s", name, first);
    if (!path)
        return fail(error,
                    "%s lies neither in %s nor in an external module, which has a Kbuild file or "
                    "a Makefile that sets obj-m",
                    name, subject->tree);
    if (!is_directory(path) && !text_matches("\\.[chS]\\z", path))
        return fail(error, "%s is neither a folder nor a file of C or assembly", name);
    const char *module =
        path_lies_in(path, without_links(subject->tree)) ? NULL : module_around(path);
    if (module && subject->module.folder && module != subject->module.folder)
        return fail(error, "%s and %s are two external modules: check one at a time",
                    subject->module.folder, module);
    subject->module.folder = module ? module : subject->module.folder;
    add_unique(subject->paths, path);
    return true;
}

bool find_subject(Subject *subject, const Options *options, GError **error)
{
    *subject = (Subject){.paths = g_ptr_array_new(), .options = *options};
    char **operands = options->operands;
    bool is_module = external_module(without_links(*operands)) != NULL;
    if (!(is_module ? take_usual_kernel(subject, error) : take_kernel(subject, *operands, error)))
        return false;
    const char *tree = without_links(subject->tree);
    /* A module that comes first is narrowed by the paths after it, as a tree is. */
    bool is_a_path = is_module && !(operands[1] && is_directory(*operands));
    for (char **name = operands + !is_a_path; tree && *name; name++)
        if (!take_path(subject, *name, error))
            return false;
    subject->options.module = subject->module.folder ? &subject->module : NULL;
    if (tree && !subject->module.folder && !options->database && is_headers_package(tree))
        return fail(error,
                    "%s has a kernel's headers and not its source, so only an external module can "
                    "be checked against it: run pteflow check %s MODULE",
                    *operands, *operands);
    return true;
}

void subject_clear(Subject *subject)
{
    g_clear_pointer(&subject->paths, g_ptr_array_unref);
}
