#pragma once

#include "kbuild/build.h"

/* command.c */
Command *command_new(void);
int compare_words(const GPtrArray *left, const GPtrArray *right);
int compare_commands(const void *a, const void *b);

/* saved.c: the commands, failures and unknown flags, for the cache. */
void write_commands(const Build *build, GString *bytes);
void read_commands(Build *build, const char *bytes, size_t size);

/* database.c */
bool read_database(Build *build, const char *path, GError **error);

/* ask.c */
/* Of what a dry run's commands depend on, besides the files that it reads. */
Digest digest_listing(Digest key, const BuildArch *arch);
Digest digest_tools(Digest key, const char *compiler);
bool ask_kbuild(Build *build, const BuildRequest *request, const char *config, Cache *cache,
                GError **error);

/* module.c */
/* For a tree without C files: takes the build folder as it is. */
bool use_headers(Build *build, const BuildRequest *request, GError **error);
bool add_module(Build *build, const BuildRequest *request, Cache *cache, GError **error);

/* make.c */
typedef struct {
    const BuildRequest *request;
    const char *source;   /* the tree, or a view of it without its build products */
    const char *output;   /* always a folder of ours */
    const char *scratch;  /* likewise, for temporary files */
    const char *compiler; /* a make variable that selects it, or NULL */
    const char *steering; /* a makefile of ours that every make reads first, or NULL */
    const char
        *trusted; /* if the source has a stranger's files: the folder configured without them */
    GPtrArray *inputs; /* gets what the runs depend on */
    bool is_untraced;  /* a run's inputs are not known */
} Make;

typedef struct {
    char *printed, *complaints;
    bool succeeded;
} MakeOutput;

/* Without `output`, a make that fails is an error. */
bool run_make(Make *make, const char *const *arguments, MakeOutput *output, GError **error);
/* Of the variables in the environment that kbuild heeds. */
Digest digest_environment(Digest seed);
const char *last_lines(char *text);

/* view.c. Returns the tree itself if that will do. */
const char *make_view(const BuildRequest *request, const char *tree, const char *folder,
                      GError **error);
Digest digest_replaced(Digest key, const BuildRequest *request);

/* trace.c. False if make itself was not traced. */
bool read_trace(const Make *make, const char *log, GPtrArray *inputs);

/* toolchain.c */
const char *compiler_variable(const BuildArch *arch, const char *config);
/* If the configuration `given` was made by another compiler than `used`, returns that compiler and
 * lists the options that are no longer on. */
const char *find_lost_options(const char *given, const char *used, GPtrArray *lost);
bool find_toolchain(const Make *make, GError **error);

/* prepare.c */

/* `config` is a file or a make target. */
bool configure(Make *make, const char *config, GError **error);
/* Gives `make->output` the configuration of another folder, in a form that make leaves alone. */
bool mirror_configuration(const Make *make, const char *build_dir, GError **error);
bool generate_headers(Make *make, const char *configured, GError **error);

/* dryrun.c: adds the commands, and the failures. */
bool dry_run(Make *make, Build *build, GError **error);
