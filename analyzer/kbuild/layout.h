/* Tells a kernel's source, its build folders, its headers and external modules apart. All paths
 * are absolute, interned and without links. */
#pragma once

#include "kbuild/build.h"

/* NULL if nothing has this path. */
const char *without_links(const char *path);

/* Whether it is the top of a kernel's source or headers. */
bool is_kernel_tree(const char *folder);
bool has_source(const char *tree);
/* Whether it has what a module needs to be built, and no source. */
bool is_headers_package(const char *folder);
/* The tree that a build folder was made from, which may be the folder itself, or NULL. */
const char *tree_of_build(const char *folder);
/* The tree that the path lies in, or NULL. */
const char *tree_around(const char *path);
/* The top folder of the external module that the path lies in, or NULL. */
const char *module_around(const char *path);

/* Whether a source belongs to the build's external module, and not to the kernel. It may lie beside
 * the module's folder, and the kernel may lie within that. */
bool lies_in_module(const Build *build, const char *path);
/* The name of one of its files in a report, and the path for such a name. NULL for other files. */
const char *name_in_module(const Build *build, const char *path);
const char *path_in_module(const Build *build, const char *name);
