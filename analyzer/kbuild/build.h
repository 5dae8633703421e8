/* From a kernel tree and a configuration to the commands that compile it. */
#pragma once

#include "base/cache.h"
#include "base/pattern.h"

/* What becomes of the compiler's flags that match. */
typedef struct {
    Pattern *match;
    const char *becomes; /* for pattern_replace(); "" leaves them out */
} FlagRule;

/* What an architecture's model tells kbuild. */
typedef struct {
    const char *arch;        /* ARCH= */
    GPtrArray *extra_images; /* make targets, such as a decompressor, that vmlinux leaves out */
    GArray *flag_rules;      /* FlagRule; the last that matches counts */
    const char *toolchain;   /* a make variable that selects a cross compiler, or NULL */
    GPtrArray *programs, *packages; /* what that variable needs, and where Debian has it */
} BuildArch;

/* An external module, as make's M= names it. */
typedef struct {
    const char *folder;  /* without links */
    char **variables;    /* for make's command line, or NULL */
    bool is_being_built; /* by a make that hands over a command, so kbuild need list none */
} Module;

typedef struct {
    const char *tree;
    const char *build_dir, *config, *database; /* at most one */
    const BuildArch *arch;
    unsigned jobs;
    const char *tracer;      /* the path of pteflow-trace.so, or NULL */
    const char *makefiles;   /* the folder of those that steer kbuild */
    const Module *module;    /* one to add to the kernel, or NULL */
    const char *config_name; /* for the report, in place of the file's; or NULL */
    /* NULL, or files that kbuild gets in place of the tree's: interned path -> GBytes or NULL. */
    GHashTable *replaced;
    bool distrusts_replaced; /* no program is built from them, and they lead to no other file */
} BuildRequest;

/* All strings are interned, and all paths absolute. */
typedef struct {
    const char *source;
    const char *object;      /* as the command names it, or "" */
    GPtrArray *flags;        /* those that change the meaning of C, less -I */
    GPtrArray *include_dirs; /* in search order */
    unsigned common_dirs;    /* how many of those kbuild gives to every file */
} Command;

typedef struct {
    const char *tree;         /* without links */
    const char *view;         /* NULL, or another name for the tree that the commands use */
    const char *directory;    /* holds the generated headers */
    const char *origin;       /* where the configuration came from, for the report */
    GPtrArray *commands;      /* sorted by source */
    GPtrArray *failures;      /* what kbuild would build, and gave no command for */
    GPtrArray *limits;        /* what else the report must say */
    GPtrArray *unknown_flags; /* left out, since no rule says what they mean */

    /* module.c */
    const char *module;       /* the folder of an external one, or NULL */
    const char *why_unlisted; /* NULL, or why files of one that is being built may be missing */
    bool lacks_source;        /* of the kernel, there are only headers */

    /* command.c */
    GArray *flag_rules;
    GHashTable *parser_flags; /* a compiler's flag -> the parser's, or "" */
    GPtrArray *response_files;
} Build;

/* The folder in arch/ that the request's configuration is for, or NULL if it does not tell. Needs
 * no `arch`. */
const char *configured_arch(const BuildRequest *request, const char **origin);

/* One without commands. */
Build *build_new(GArray *flag_rules);
Build *build_open(const BuildRequest *request, Cache *cache, GError **error);
/* What the tree's Kconfig makes of the file request->config, as the text of a .config. */
char *complete_configuration(const BuildRequest *request, Cache *cache, GError **error);
void build_free(Build *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Build, build_free)

/* The interned path relative to the tree, to the build folder for a generated file, or to the
 * module for one of its own. */
const char *build_relative(const Build *build, const char *path);
const char *build_absolute(const Build *build, const char *file);

/* files_stand_in() for a path that is relative to the tree. */
void build_stand_in(const Build *build, Files *files, const char *file, const char *replacement);

/* NULL, with no error, if it compiles no C file. */
Command *command_parse(Build *build, const char *directory, char *const *arguments, GError **error);
/* Takes the command, and makes it the only one for its source, unless one there means the same. */
void build_use_command(Build *build, Command *command);
bool command_is_for_module(const Command *command);
/* Whether both begin their search for a header in the same common folders. */
bool commands_search_alike(const Command *a, const Command *b);
void command_free(void *pointer);

/* reach.c: the folders and files of the tree, its build and the compiler's headers. */
GPtrArray *readable_paths(const Build *build, const Command *command);
/* Those within them that are no source: a repository's settings may hold a token. */
GPtrArray *secret_paths(const Build *build);
/* For a path without "..". */
bool may_read(const Build *build, const Command *command, const char *path);

/* Whether `make prepare` has run there since the configuration last changed. */
bool is_prepared(const char *build_dir);
