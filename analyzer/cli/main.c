#include "cli/cli.h"

#include "base/arena.h"
#include "base/janitor.h"
#include "base/progress.h"
#include "series/git.h"

#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>

/* Terms and flows are walked recursively, and can be as deep as a function is long. */
static const size_t STACK_SIZE = (size_t)1 << 30;

static const Subcommand *const COMMANDS[] = {&CHECK_COMMAND,  &SERIES_COMMAND,  &MAP_COMMAND,
                                             &MODEL_COMMAND,  &EXPLAIN_COMMAND, &REPORT_COMMAND,
                                             &KBUILD_COMMAND, &IR_COMMAND};

static char *usage(void)
{
    GString *text = g_string_new("usage: pteflow COMMAND [OPTION...]\n\n");
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++)
        g_string_append_printf(text, "  %-28s %s\n",
                               intern_printf("%s %s", COMMANDS[i]->name, COMMANDS[i]->operands),
                               COMMANDS[i]->summary);
    g_string_append(text, "\npteflow COMMAND --help lists a command's options.");
    return g_string_free(text, false);
}

static Status print_version(GError **error)
{
    const char *worker = find_worker(error);
    const char *parser =
        worker ? first_line(run_program(WORDS(worker, "--version"), NULL, error)) : NULL;
    if (!parser)
        return STATUS_BAD_INPUT;
    printf("pteflow %s\nlibclang: %s\n", VERSION, parser);
    return STATUS_CLEAN;
}

static Status dispatch(char **arguments, GError **error)
{
    const char *word = *arguments ? *arguments : "";
    for (size_t i = 0; i < G_N_ELEMENTS(COMMANDS); i++) {
        if (!g_str_equal(word, COMMANDS[i]->name))
            continue;
        if (COMMANDS[i]->run_unparsed)
            return COMMANDS[i]->run_unparsed(arguments, error);
        Options options = {0};
        Status status = options_parse(&options, COMMANDS[i], arguments, error)
                            ? COMMANDS[i]->run(&options, error)
                            : STATUS_BAD_INPUT;
        if (status != STATUS_BAD_INPUT && !(COMMANDS[i]->takes & ANALYSES_NOTHING))
            prune_cache(&options);
        options_clear(&options);
        return status;
    }
    if (g_str_equal(word, "--version"))
        return print_version(error);
    g_autofree char *help = usage();
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, word))
        return puts(help) < 0 ? STATUS_INCOMPLETE : STATUS_CLEAN;
    fail(error, "%s\n%s",
         *word ? intern_printf("there is no command '%s'", word) : "no command given", help);
    return STATUS_BAD_INPUT;
}

static void complain(const char *message)
{
    progress_clear();
    (void)fprintf(stderr, "pteflow: error: %s\n", message);
}

static void *run(void *arguments)
{
    g_autoptr(GError) error = NULL;
    janitor_watch_thread();
    Status status = dispatch(arguments, &error);
    if (error)
        complain(error->message);
    janitor_finish();
    return GUINT_TO_POINTER(status);
}

int main(G_GNUC_UNUSED int argc, char **argv)
{
    (void)setlocale(LC_CTYPE, "");
    /* A worker that died, or a closed output, must come back as an error. */
    (void)signal(SIGPIPE, SIG_IGN);
    g_autoptr(GError) error = NULL;
    if (!janitor_start(&error)) {
        complain(error->message);
        return STATUS_INCOMPLETE;
    }
    tune_allocator();
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_t thread;
    void *status = NULL;
    int problem = pthread_create(&thread, &attributes, run, argv + 1);
    if (problem) {
        complain(intern_printf("cannot reserve 1 GB of address space for the stack: %s",
                               g_strerror(problem)));
        return STATUS_INCOMPLETE;
    }
    pthread_join(thread, &status);
    return GPOINTER_TO_INT(status);
}
