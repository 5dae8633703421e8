/* The command line. */
#pragma once

#include "check/check.h"
#include "reports/report.h"

typedef enum { STATUS_CLEAN, STATUS_FINDINGS, STATUS_BAD_INPUT, STATUS_INCOMPLETE } Status;

typedef struct {
    char *build_dir, *config, *database, *arch, *format, *output, *fail_on, *engines, *cache_dir,
        *tree;
    char **rule_dirs, **operands;
    int jobs;
    gboolean no_cache, list_unknown;
} Options;

enum { TAKES_REPORT_OPTIONS = 1, TAKES_TREE_OPTION = 2 };

typedef struct {
    const char *name, *operands, *summary, *details;
    unsigned least, most; /* operands */
    unsigned takes;
    Status (*run)(const Options *options, GError **error);
} Subcommand;

/* options.c */
bool options_parse(Options *options, const Subcommand *command, char **arguments, GError **error);
void options_clear(Options *options);

/* session.c: what every command that looks at a tree starts with. */
typedef struct {
    Model *model;
    Cache *cache;
    Build *build;
    CheckOptions check;
} Session;

const char *find_worker(GError **error);
Model *load_model(const Options *options, GError **error);
bool session_open(Session *session, const Options *options, const char *tree, GError **error);
void session_close(Session *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_close)

/* output.c */
TextStyle style_for(const Options *options, int descriptor);
bool check_writable(const Options *options, GError **error);
/* To the file of -o, whole or not at all, or else to standard output. */
bool write_output(const Options *options, const GString *text, GError **error);
void write_summary(const Options *options, const Results *results);

extern const Subcommand CHECK_COMMAND, EXPLAIN_COMMAND, IR_COMMAND;
