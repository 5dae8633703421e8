/* What the operands of `pteflow check` name: a kernel, perhaps an external module, and the paths
 * to report on. */
#pragma once

#include "cli/cli.h"

typedef struct {
    const char *tree;
    Module module;    /* its folder is NULL if there is none */
    GPtrArray *paths; /* for a Selection; empty for the whole kernel */
    Options options;  /* the given ones, with the module and its kernel's build folder */
} Subject;

bool find_subject(Subject *subject, const Options *options, GError **error);
void subject_clear(Subject *subject);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, subject_clear)
