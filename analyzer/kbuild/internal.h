#pragma once

#include "kbuild/build.h"

/* command.c: for the cache. */
void write_commands(const Build *build, GString *bytes);
void read_commands(Build *build, const char *bytes, size_t size);

/* database.c */
bool read_database(Build *build, const char *path, GError **error);

/* make.c */
typedef struct {
    const char *source; /* the tree, or a view of it without its build products */
    const char *output; /* always a folder of ours */
    const BuildArch *arch;
    unsigned jobs;
    const char *compiler; /* a make variable that selects it, or NULL */
} Make;

/* With `printed` the exit status is ignored, since a dry run of an unbuilt tree fails. */
bool run_make(const Make *make, const char *const *arguments, GString *printed, GError **error);
const char *clean_view(const char *tree, const char *arch, const char *folder, GError **error);

/* toolchain.c */
const char *compiler_variable(const BuildArch *arch, const char *config);
bool find_toolchain(const Make *make, GError **error);

/* prepare.c */

/* `config` is a file or a make target. */
bool prepare(const Make *make, const char *config, GError **error);
/* Gives `make->output` what a dry run needs from a prepared folder. */
bool mirror_configuration(const Make *make, const char *build_dir, GError **error);
/* The Kconfig files and the like from which `make->output` was configured. */
void list_configuration_inputs(const Make *make, const char *config, GPtrArray *inputs);

/* dryrun.c: adds the commands. The makefiles that were read go to `inputs`. */
bool dry_run(const Make *make, Build *build, GPtrArray *inputs, GError **error);
