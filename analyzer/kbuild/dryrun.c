/* Asks kbuild for its commands. rules/kbuild/list.mk makes a dry run print them, and end without an
 * error unless something cannot be built. */
#include "kbuild/internal.h"

#include "base/pattern.h"
#include "base/progress.h"

/* A command of the shell, up to what ends it. */
static const char SIMPLE_COMMAND[] =
    "(?:[^;&|'\"\\\\\\n]++|\\\\[\\s\\S]|'[^'\\n]*+'|\"(?:[^\"\\\\\\n]++|\\\\.)*+\")++";
/* Warning options are most of the text and never matter. */
static const char KEPT_WORD[] = "(?<!\\S)(?!-W(?!p,)[\\w=,./-]*(?!\\S))\\S+";

static bool print_commands(Make *make, MakeOutput *output, GError **error)
{
    const char *images = "";
    EACH (const char, image, make->request->arch->extra_images) {
        g_autofree char *folder = g_path_get_dirname(image);
        if (is_directory(intern_printf("%s/%s", make->source, folder)))
            images = join_text(images, " ", image);
    }
    make->steering = "list.mk";
    /* With less than -Orecurse, one make's line can land in the middle of another's. The goal
     * "modules" only makes kbuild include them. */
    const char *const arguments[] = {
        "-n",       "-k",      "-Orecurse", intern_printf("PTEFLOW_IMAGES=%s", images),
        ".pteflow", "modules", NULL};
    return run_make(make, arguments, output, error);
}

static bool print_module_commands(Make *make, const Module *module, MakeOutput *output,
                                  GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "-n", "-k", "-Orecurse", NULL);
    if (module->variables)
        g_strv_builder_addv(builder, (const char **)module->variables);
    g_strv_builder_add_many(builder, intern_printf("M=%s", module->folder), ".pteflow", "modules",
                            NULL);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    make->steering = "list.mk";
    return run_make(make, (const char *const *)arguments, output, error);
}

/* Where make ran the commands. From Linux 6.13 on, that of a module is the module's own. */
static const char *working_folder(const Build *build, const char *printed)
{
    const char *told = build->module ? first_group(": PTEFLOW_FOLDER ([^;\\n]*);", printed) : NULL;
    return told ? told : build->directory;
}

static void take_command(Build *build, const char *folder, Pattern *kept_word, const char *text,
                         size_t size)
{
    static const char COMPILE[] = " -c ";
    if (!memmem(text, size, COMPILE, strlen(COMPILE)))
        return;
    g_autoptr(GString) line = g_string_new(NULL);
    for (Match kept = {0}; pattern_next(kept_word, text, size, &kept);) {
        g_string_append_len(line, text + kept.start, (gssize)(kept.end - kept.start));
        g_string_append_c(line, ' ');
    }
    g_auto(GStrv) arguments = NULL;
    g_autoptr(GError) error = NULL;
    Command *command = g_shell_parse_argv(line->str, NULL, &arguments, &error)
                           ? command_parse(build, folder, arguments, &error)
                           : NULL;
    if (command)
        g_ptr_array_add(build->commands, command);
    else if (error)
        add_unique(build->failures,
                   intern_printf("a command of kbuild cannot be read: %s", error->message));
}

static void take_failures(Build *build, const Make *make, MakeOutput *output)
{
    g_autoptr(Pattern) missing = pattern_printf("^false PTEFLOW_MISSING (.*\\.[oc])$");
    size_t size = strlen(output->printed);
    for (Match match = {0}; pattern_next(missing, output->printed, size, &match);)
        add_unique(build->failures,
                   intern_printf("kbuild needs %s, and has no source or rule for it",
                                 match_group(&match, output->printed)));
    if (output->succeeded)
        return;
    /* The makes above a failed one only repeat that it failed. */
    g_autoptr(Pattern) cause = pattern_printf(
        "^(?!.*\\*\\*\\* \\[)(?:make\\S*: )?(.*(?:\\*\\*\\* .*|: No such file or directory))$");
    g_autoptr(GString) complaints = g_string_new(output->complaints);
    g_string_replace(complaints, intern_printf("%s/", make->source), "", 0);
    unsigned known = build->failures->len;
    for (Match match = {0}; pattern_next(cause, complaints->str, complaints->len, &match);)
        add_unique(build->failures, intern_printf("kbuild cannot list all its commands: %s",
                                                  match_group(&match, complaints->str)));
    if (build->failures->len == known)
        add_unique(build->failures, intern_printf("kbuild cannot list all its commands: %s",
                                                  last_lines(complaints->str)));
}

bool dry_run(Make *make, Build *build, GError **error)
{
    progress("pteflow: asking kbuild for its commands");
    MakeOutput output = {0};
    if (!(build->module ? print_module_commands(make, make->request->module, &output, error)
                        : print_commands(make, &output, error)))
        return false;
    g_autofree char *printed = output.printed, *complaints = output.complaints;
    g_autoptr(Pattern) command = pattern_printf("%s", SIMPLE_COMMAND);
    g_autoptr(Pattern) kept_word = pattern_printf("%s", KEPT_WORD);
    size_t size = strlen(printed);
    const char *folder = working_folder(build, printed);
    for (Match match = {0}; pattern_next(command, printed, size, &match);)
        take_command(build, folder, kept_word, printed + match.start, match.end - match.start);
    take_failures(build, make, &output);
    g_ptr_array_sort(build->failures, compare_strings);
    g_ptr_array_extend(make->inputs, build->response_files, NULL, NULL);
    return build->commands->len ||
           fail(error, "kbuild listed no C files for %s:\n%s",
                build->module ? build->module : "this configuration", last_lines(complaints));
}
