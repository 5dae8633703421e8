/* Runs the kernel's make so that it writes only to our own folders. */
#include "kbuild/internal.h"

#include "base/pattern.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

/* A surrounding make or build set-up must not redirect or silence ours. */
static const char *const FOREIGN_VARIABLES[] = {
    "MAKEFLAGS",          "MFLAGS",       "MAKELEVEL",      "GNUMAKEFLAGS",   "KBUILD_OUTPUT",
    "KBUILD_EXTMOD",      "KBUILD_SRC",   "KBUILD_VERBOSE", "KCONFIG_CONFIG", "KCONFIG_AUTOCONFIG",
    "KCONFIG_AUTOHEADER", "sub_make_done"};

enum { ERROR_LINES = 8 };

static const char *last_lines(char *text)
{
    const char *start = g_strchomp(text) + strlen(text);
    for (unsigned lines = 0; start > text; start--)
        if (start[-1] == '\n' && ++lines == ERROR_LINES)
            break;
    return start;
}

bool run_make(const Make *make, const char *const *arguments, GString *printed, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "make", "-C", make->source,
                            intern_printf("O=%s", make->output),
                            intern_printf("ARCH=%s", make->arch->arch),
                            intern_printf("-j%u", make->jobs), make->compiler, NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", true);
    /* kbuild drops LC_ALL, and then each of its hundreds of makes would load the user's locale. */
    environment = g_environ_setenv(environment, "LANG", "C", true);
    /* Its helper programs run once, for less time than optimising them takes. */
    const char *host_flags = g_getenv("HOSTCFLAGS");
    environment = g_environ_setenv(environment, "HOSTCFLAGS",
                                   join_text(host_flags ? host_flags : "", " ", "-O0"), true);
    for (size_t i = 0; i < G_N_ELEMENTS(FOREIGN_VARIABLES); i++)
        environment = g_environ_unsetenv(environment, FOREIGN_VARIABLES[i]);

    g_autofree char *out = NULL, *complaints = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, command, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &out,
                      &complaints, &status, error))
        return false;
    /* With -k, a missing object is passed over; only a broken makefile makes make stop. */
    const char *stop = first_group("^.*\\*\\*\\* .*  Stop\\.$", complaints);
    if (printed && stop)
        return fail(error, "kbuild cannot list its commands: %s", stop);
    if (printed) {
        g_string_append(printed, out);
        g_string_append(printed, last_lines(complaints));
        g_string_append_c(printed, '\n');
    }
    if (g_spawn_check_wait_status(status, NULL) || (printed && WIFEXITED(status)))
        return true;
    g_autofree char *targets = g_strjoinv(" ", (char **)arguments);
    return fail(error, "make %s failed:\n%s", targets, last_lines(complaints));
}

static bool link_children(const char *from, const char *to, const char *relative,
                          const char *const *hidden, GError **error)
{
    g_autofree char *source = g_build_filename(from, relative, NULL);
    g_autofree char *target = g_build_filename(to, relative, NULL);
    g_autoptr(GDir) folder = g_dir_open(source, 0, error);
    if (!folder)
        return false;
    g_mkdir_with_parents(target, 0700);
    for (const char *name; (name = g_dir_read_name(folder));) {
        g_autofree char *child = g_build_filename(relative, name, NULL);
        g_autofree char *prefix = g_strconcat(child, "/", NULL);
        bool holds_hidden = false;
        for (const char *const *path = hidden; *path; path++)
            holds_hidden |= g_str_has_prefix(*path, prefix);
        if (holds_hidden) {
            if (!link_children(from, to, child, hidden, error))
                return false;
        } else if (!g_strv_contains(hidden, child) &&
                   symlink(intern_printf("%s/%s", from, child),
                           intern_printf("%s/%s", to, child)) &&
                   errno != EEXIST) {
            return fail(error, "cannot make a link in %s: %s", target, g_strerror(errno));
        }
    }
    return true;
}

/* kbuild refuses O= for a tree that was configured in place, so show it one made of links. */
const char *clean_view(const char *tree, const char *arch, const char *folder, GError **error)
{
    const char *const hidden[] = {".config", "include/config", "include/generated",
                                  intern_printf("arch/%s/include/generated", arch), NULL};
    for (const char *const *path = hidden; *path; path++)
        if (g_file_test(intern_printf("%s/%s", tree, *path), G_FILE_TEST_EXISTS))
            return link_children(tree, folder, "", hidden, error) ? folder : NULL;
    return tree;
}
