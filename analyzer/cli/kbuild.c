/* pteflow kbuild: for each file that make compiles, its share of a check of the whole kernel. */
#include "cli/engines.h"

#include "base/progress.h"
#include "kbuild/layout.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

/* kbuild exports hundreds of variables, which would steer the make that we run. */
static const char KEPT_VARIABLES[] =
    "^(PATH|HOME|TMPDIR|TERM|LANG|LC_\\w+|NO_COLOR|XDG_\\w+|LD_LIBRARY_PATH|PYENV_\\w+|"
    "PTEFLOW_\\w+|CROSS_COMPILE|KC(PP)?FLAGS|LLVM\\w*)$";

/* All but those with which we steer make ourselves. */
static const char MODULE_VARIABLE[] = "\\A(?!(?:C|CF|CHECK|CHECKFLAGS|M|MO|O|V|ARCH|obj|need-\\w+|"
                                      "single-build|KBUILD_(?:CHECKSRC|EXTMOD|"
                                      "OUTPUT)\\w*)[:+?]*=)[\\w.-]+[:+?]*=";

typedef struct {
    char **compiler; /* what kbuild passes: flags, then the source */
    const char *source, *tree, *directory;
    GPtrArray *headers; /* those that the source includes itself and that name a flag */
} Invocation;

static void forget_kbuild_variables(void)
{
    g_auto(GStrv) names = g_listenv();
    g_autoptr(Pattern) kept = pattern_printf("%s", KEPT_VARIABLES);
    for (char **name = names; *name; name++)
        if (!pattern_occurs(kept, *name))
            g_unsetenv(*name);
}

/* Those of make's command line, which may be what switches a module's files on. */
static char **given_variables(void)
{
    const char *flags = g_getenv("MAKEFLAGS"),
               *rest = flags ? first_group("(?:^| )-- (.*)", flags) : NULL;
    g_auto(GStrv) words = all_groups("((?:[^\\s\\\\]|\\\\.)+)", rest ? rest : "");
    g_autoptr(GStrvBuilder) variables = g_strv_builder_new();
    for (char **word = words; *word; word++) {
        g_autofree char *plain = pattern_replace(own_pattern("\\\\(.)|\\$(\\$)"), *word, "$1$2");
        if (text_matches(MODULE_VARIABLE, plain))
            g_strv_builder_add(variables, plain);
    }
    return g_strv_builder_end(variables);
}

/* From Linux 6.13 on, make runs in the module's folder, and M= may no longer lead there. */
static const char *find_module(const Invocation *call)
{
    const char *given = g_getenv("KBUILD_EXTMOD"), *root = g_getenv("srcroot");
    if (!given || !*given)
        return NULL;
    const char *module = without_links(absolute_path(root ? root : given, call->directory)),
               *tree = without_links(call->tree);
    return module && tree && !(path_lies_in(module, tree) && has_source(tree)) ? module : NULL;
}

static bool is_compiled(const Build *build, const char *file)
{
    EACH (const Command, command, build->commands)
        if (g_str_has_suffix(command->source, file) &&
            build_relative(build, command->source) == file)
            return true;
    return false;
}

/* The flags that make hands over may be other than those of the configuration alone. */
static bool add_to_build(Build *build, const Invocation *call, GError **error)
{
    /* The compiler's flags follow those for sparse, and begin by naming the file of dependencies.
     */
    char **flags = call->compiler;
    while (flags[1] && !g_str_has_prefix(*flags, "-Wp,"))
        flags++;
    Command *command =
        command_parse(build, call->directory, flags[1] ? flags : call->compiler, error);
    if (command)
        build_use_command(build, command);
    return !*error;
}

/* A finding in a header goes with each file that it passes, or that includes the header itself. */
static bool belongs(const Session *session, const Finding *finding)
{
    const char *file = session->only_files->pdata[0], *place = finding->where.file;
    if (place == file || is_compiled(session->build, place))
        return place == file;
    for (unsigned i = 0; i < finding->trace->len; i++)
        if (g_array_index(finding->trace, Note, i).where.file == file)
            return true;
    for (unsigned i = 0; i < finding->places->len; i++)
        if (g_array_index(finding->places, Where, i).file == file)
            return true;
    return g_ptr_array_find(session->only_files, place, NULL);
}

/* make may have been started anywhere, and a module's files and the kernel's have no common top. */
static void spell_out(const Build *build, Where *where)
{
    if (build->module && where->file && *where->file)
        where->file = build_absolute(build, where->file);
}

static void spell_out_finding(const Build *build, Finding *finding)
{
    spell_out(build, &finding->where);
    for (unsigned i = 0; i < finding->trace->len; i++)
        spell_out(build, &g_array_index(finding->trace, Note, i).where);
    for (unsigned i = 0; i < finding->places->len; i++)
        spell_out(build, &g_array_index(finding->places, Where, i));
}

static void write_own_notes(const Session *session, const GArray *notes, Severity severity,
                            const TextStyle *style, GString *out)
{
    for (unsigned i = 0; i < notes->len; i++) {
        Note note = g_array_index(notes, Note, i);
        bool general = !note.where.file || !*note.where.file;
        if (general ? severity != SEVERITY_ERROR
                    : !g_ptr_array_find(session->only_files, note.where.file, NULL))
            continue;
        spell_out(session->build, &note.where);
        write_line(note.where, severity, note.text, style, out);
    }
}

static Status write_share(const Session *session, const Results *results)
{
    g_autoptr(GString) text = g_string_new(NULL);
    TextStyle style = style_for(session->options, STDERR_FILENO);
    write_own_notes(session, results->failures, SEVERITY_ERROR, &style, text);
    Status status = text->len ? STATUS_INCOMPLETE : STATUS_CLEAN;
    write_own_notes(session, results->limits, SEVERITY_NOTE, &style, text);
    EACH (Finding, finding, results->findings) {
        if (finding->standing != STANDING_NEW || !belongs(session, finding))
            continue;
        spell_out_finding(session->build, finding);
        write_finding(finding, &style, text);
        if (finding->severity >= session->options->threshold && !status)
            status = STATUS_FINDINGS;
    }
    progress_clear();
    /* In one write, so that make -j does not mix the reports of two files. */
    (void)fputs(text->str, stderr);
    return status;
}

static Status check_share(Session *session, const Invocation *call, GError **error)
{
    const Build *build = session->build;
    g_autoptr(GPtrArray) files = session->only_files = g_ptr_array_new(),
                         module = g_ptr_array_new();
    g_ptr_array_add(files, (void *)build_relative(build, call->source));
    EACH (const char, header, call->headers)
        g_ptr_array_add(files, (void *)build_relative(build, header));
    /* All the files of a module share one analysis, as do those of the kernel. */
    g_ptr_array_add(module, (void *)build->module);
    g_autoptr(Selection) selection = build->module ? selection_new(build, module) : NULL;
    session->check.selection = selection;
    /* Under make -j, the first to come fills the cache and the others then use it. */
    int turn = open(cache_directory(session->cache), O_RDONLY | O_CLOEXEC);
    flock(turn, LOCK_EX);
    g_autoptr(Results) results = session_check(session, error);
    close(turn);
    if (results && build->why_unlisted)
        add_note(
            results->limits, (Where){.file = files->pdata[0]},
            intern_printf("other files of the module may be left out: %s", build->why_unlisted));
    return results ? write_share(session, results) : STATUS_INCOMPLETE;
}

static Status check_file(const Invocation *call, const Options *given, GError **error)
{
    Options options = *given;
    /* From Linux 6.13 on, an external module is built in its own folder. */
    const char *built = g_getenv("objtree");
    if (!options.build_dir && !options.config && !options.database)
        options.build_dir = (char *)absolute_path(built ? built : ".", call->directory);
    g_auto(GStrv) variables = given_variables();
    Module module = {find_module(call), variables, .is_being_built = true};
    options.module = module.folder ? &module : NULL;
    forget_kbuild_variables();
    g_auto(Session) session = {0};
    return session_open(&session, &options, call->tree, error) &&
                   add_to_build(session.build, call, error)
               ? check_share(&session, call, error)
               : STATUS_INCOMPLETE;
}

static Status check_invocation(Invocation *call, Options *options, GError **error)
{
    /* Before it trusts its checker, kbuild tries it on a file that is no C source of the kernel. */
    if (call->source && !g_str_has_suffix(call->source, ".c"))
        return STATUS_CLEAN;
    if (!call->tree || !call->source) {
        fail(error, "this command is for kbuild to run: make C=1 CHECK=\"pteflow kbuild\"");
        return STATUS_BAD_INPUT;
    }
    if (options->format || options->output) {
        fail(error, "kbuild takes text on standard error; use 'pteflow check' for --format and -o");
        return STATUS_BAD_INPUT;
    }
    g_autofree char *text = NULL;
    g_autoptr(Model) model = load_model(options, error);
    unsigned engines = 0;
    if (!model || !choose_engines(options->engines, &engines, error) ||
        !g_file_get_contents(call->source, &text, NULL, error))
        return STATUS_BAD_INPUT;
    if (!concerns_page_tables(model, call->tree, call->source, text, call->headers))
        return STATUS_CLEAN;
    Status status = check_file(call, options, error);
    prune_cache(options);
    return options->fail_on ? status : STATUS_CLEAN;
}

static Status run_kbuild(char **arguments, GError **error)
{
    /* Our own options end where kbuild's CHECKFLAGS begin, with a -D. */
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (; *arguments && !g_str_has_prefix(*arguments, "-D"); arguments++)
        g_strv_builder_add(builder, *arguments);
    g_auto(GStrv) own = g_strv_builder_end(builder);
    g_autofree char *directory = g_get_current_dir();
    g_autoptr(GPtrArray) headers = g_ptr_array_new();
    const char *tree = g_getenv("srctree");
    Invocation call = {
        arguments,
        *arguments ? absolute_path(arguments[g_strv_length(arguments) - 1], directory) : NULL,
        tree ? absolute_path(tree, directory) : NULL, directory, headers};
    Options options = {0};
    bool parsed = options_parse(&options, &KBUILD_COMMAND, own, error);
    if (!options.arch)
        options.arch = g_strdup(g_getenv("SRCARCH"));
    Status status = parsed ? check_invocation(&call, &options, error) : STATUS_BAD_INPUT;
    options_clear(&options);
    return status;
}

const Subcommand KBUILD_COMMAND = {
    .name = "kbuild",
    .operands = "FLAG... FILE",
    .summary = "Check one file for make C=1 CHECK=\"pteflow kbuild\".",
    .details =
        "kbuild appends the flags and the file. The file's findings go to standard error, and "
        "the exit\nstatus is 0 unless --fail-on is given.",
    .takes = TAKES_REPORT_OPTIONS,
    .run_unparsed = run_kbuild};
