/* Asks kbuild for its commands: a dry run with C=2 prints the flags of every C file. */
#include "kbuild/internal.h"

#include "base/pattern.h"
#include "base/progress.h"

#define MARK "PTEFLOW_MARK"
/* Every sub-make sees our rule. The dot keeps it from being their default goal. */
#define GOAL ".pteflow"
/* With less than -Orecurse, one make's line can land in the middle of another's. */
#define DRY_RUN "-n", "-k", "-Orecurse", "C=2", ("CHECK=" MARK), "CHECKFLAGS="
/* These are costly to work out, and do not go into the checker's command. */
#define LESS_WORK                                                                                  \
    "cmd=$(cmd_$(1))",                                                                             \
        "if_changed=", "if_changed_dep=", "if_changed_rule=", "obj-dirs=", "modname=kernel"
/* The flags are for libclang, so there is no need to start the compiler to try each of them. */
#define NO_TRIALS "cc-option=$(1)", "cc-disable-warning="

static void list_folder_makefiles(const Make *make, const char *folder, GHashTable *seen,
                                  GPtrArray *inputs)
{
    const char *whole = intern_printf("%s/%s", make->source, folder);
    if (!g_hash_table_add(seen, (void *)whole))
        return;
    /* Listed even when absent, since a new Kbuild file takes over from the Makefile. */
    g_ptr_array_add(inputs, (void *)intern_printf("%s/Kbuild", whole));
    g_autoptr(GDir) files = g_dir_open(whole, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));)
        if (g_str_has_prefix(name, "Makefile") || g_str_has_prefix(name, "Kbuild."))
            g_ptr_array_add(inputs, (void *)intern_printf("%s/%s", whole, name));
}

static void list_makefiles(const Make *make, const GString *printed, GPtrArray *inputs)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(Pattern) visit = pattern_printf("Makefile\\.build obj=(\\S+)");
    list_folder_makefiles(make, ".", seen, inputs);
    list_folder_makefiles(make, "scripts", seen, inputs);
    list_folder_makefiles(make, intern_printf("arch/%s", make->arch->arch), seen, inputs);
    for (Match match = {0}; pattern_next(visit, printed->str, printed->len, &match);)
        list_folder_makefiles(make, match_group(&match, printed->str), seen, inputs);
}

/* One make serves all targets, since its start is costly. */
static bool print_commands(const Make *make, GString *printed, GError **error)
{
    /* The mirror holds no generated files or tools, so their rules are kept out of it. */
    const char *kernel =
        "--eval=" GOAL ": ; $(MAKE) -f $(srctree)/Makefile -o prepare -o modules_prepare -o "
        "scripts vmlinux $(if $(CONFIG_MODULES),modules)";
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, DRY_RUN, LESS_WORK, NO_TRIALS, kernel, "--eval=scripts/%: ;",
                            GOAL, NULL);
    for (unsigned i = 0; i < make->arch->extra_images->len; i++) {
        const char *image = make->arch->extra_images->pdata[i];
        g_autofree char *folder = g_path_get_dirname(image);
        if (is_directory(intern_printf("%s/%s", make->source, folder)))
            g_strv_builder_add_many(builder,
                                    intern_printf("--eval=" GOAL
                                                  "%u: ; $(MAKE) -o vmlinux $(build)=%s %s",
                                                  i, folder, image),
                                    intern_printf(GOAL "%u", i), NULL);
    }
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return run_make(make, (const char *const *)arguments, printed, error);
}

bool dry_run(const Make *make, Build *build, GPtrArray *inputs, GError **error)
{
    progress("pteflow: asking kbuild for its commands");
    g_autoptr(GString) printed = g_string_new(NULL);
    if (!print_commands(make, printed, error))
        return false;
    if (!strstr(printed->str, MARK " ")) {
        const size_t shown = 600;
        fail(error, "kbuild listed no C files for this configuration:\n%s",
             g_strchomp(printed->str + printed->len - MIN(printed->len, shown)));
        return false;
    }

    list_makefiles(make, printed, inputs);

    /* Warning options are most of the text and never matter. */
    g_autoptr(Pattern) command = pattern_printf(MARK " +(-.*?\\.c)(?= *(?:;|$))");
    g_autoptr(Pattern) word = pattern_printf("(?<!\\S)(?!-W[\\w=,./-]*(?!\\S))\\S+");
    g_autoptr(GString) line = g_string_new(NULL);
    for (Match match = {0}; pattern_next(command, printed->str, printed->len, &match);) {
        for (Match kept = {.end = match.group_start};
             pattern_next(word, printed->str, match.group_end, &kept);) {
            g_string_append_len(line, printed->str + kept.start, (gssize)(kept.end - kept.start));
            g_string_append_c(line, ' ');
        }
        g_auto(GStrv) arguments = NULL;
        if (g_shell_parse_argv(line->str, NULL, &arguments, NULL))
            add_command(build, build->directory, arguments);
        g_string_truncate(line, 0);
    }
    return true;
}
