/* The command line. */
#pragma once

#include "reports/report.h"
#include "solve/check.h"

typedef enum { STATUS_CLEAN, STATUS_FINDINGS, STATUS_BAD_INPUT, STATUS_INCOMPLETE } Status;

typedef struct {
    char *build_dir, *config, *database, *arch, *format, *output, *fail_on, *engines, *cache_dir,
        *tree, *baseline;
    char **rule_dirs, **operands;
    int jobs;
    gboolean no_cache, list_unknown;
    const Format *chosen_format;
    Severity threshold;
    Results *baseline_run; /* what the file of --baseline holds, or NULL */
    const Module *module;  /* the external one that the command is about, or NULL */
} Options;

enum { TAKES_REPORT_OPTIONS = 1, TAKES_TREE_OPTION = 2, ANALYSES_NOTHING = 4 };

typedef struct {
    const char *name, *operands, *summary, *details;
    unsigned least, most; /* operands */
    unsigned takes;
    Status (*run)(const Options *options, GError **error);
    const GOptionEntry *entries; /* its own options, or NULL */
    /* If set, it replaces `run` and gets the words from the command's name on, unparsed. */
    Status (*run_unparsed)(char **arguments, GError **error);
} Subcommand;

/* options.c */
bool options_parse(Options *options, const Subcommand *command, char **arguments, GError **error);
void options_clear(Options *options);
enum { ENGINE_FLOW, ENGINE_COCCI, ENGINE_SPARSE };
bool choose_engines(const char *list, unsigned *engines, GError **error);

/* session.c: what every command that looks at a tree starts with. */
typedef struct {
    Model *model;
    Cache *cache;
    Build *build;
    BuildArch arch;
    BuildRequest request;
    CheckOptions check;
    const Options *options;
    unsigned engines;
    /* The other engines than flow look at the first, if set, and else search the tree once. */
    GPtrArray *only_files, *found_files;
} Session;

const char *find_worker(GError **error);
const char *find_semantic_patches(GError **error);
Model *load_model(const Options *options, GError **error);
/* The two steps of session_open(). The second may be repeated with another request, and keeps the
 * earlier build if it fails. */
bool session_begin(Session *session, const Options *options, const char *tree, GError **error);
bool session_open_build(Session *session, GError **error);
bool session_open(Session *session, const Options *options, const char *tree, GError **error);
void add_build_notes(const Build *build, Results *results);
void session_close(Session *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_close)

/* shipped.c */
/* Points the request at a file with this text, whose path follows from it. */
bool use_config_text(Session *session, const char *name, const char *text, GError **error);
bool has_shipped(const Session *session, const Configuration *shipped);
bool use_shipped(Session *session, const Configuration *shipped, GError **error);
/* If --config names a shipped one, or there is no configuration at all. */
bool choose_shipped(Session *session, GError **error);

/* engines.c */
/* May be called again after build_stand_in(). */
Results *session_check(Session *session, GError **error);

/* settle.c: the last step of session_check(). */
void settle_findings(const Session *session, Results *results);

/* relevance.c: also appends the headers that the source includes itself and that name a flag. */
bool concerns_page_tables(const Model *model, const char *tree, const char *source,
                          const char *text, GPtrArray *headers);

/* prune.c */
void prune_cache(const Options *options);

/* output.c */
TextStyle style_for(const Options *options, int descriptor);
bool check_writable(const Options *options, GError **error);
/* Whether the report would go to this file, under whatever name. */
bool writes_onto(const Options *options, const char *path);
/* To the file of -o, whole or not at all, or else to standard output. Never over a file that the
 * run has read. */
Status write_output(const Options *options, const GString *text, GError **error);
void write_summary(const Options *options, const Results *results);

/* Writes the report and the summary, and gives the exit status. */
Status deliver(const Options *options, const Model *model, Results *results, GError **error);
/* Likewise for a report that is not about findings: they count only with --fail-on. */
Status deliver_overview(const Options *options, const Model *model, Results *results,
                        GError **error);

extern const Subcommand CHECK_COMMAND, SERIES_COMMAND, MAP_COMMAND, MODEL_COMMAND, REPORT_COMMAND,
    KBUILD_COMMAND, EXPLAIN_COMMAND, IR_COMMAND;
