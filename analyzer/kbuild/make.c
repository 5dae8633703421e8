/* Runs the kernel's make so that it writes only to our own folders. */
#include "kbuild/internal.h"

#include "base/pattern.h"
#include "kbuild/layout.h"
#include "tracer/tracer.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

/* A surrounding make or build set-up must not redirect or silence ours. */
static const char *const FOREIGN_VARIABLES[] = {"MAKEFLAGS",          "MFLAGS",
                                                "MAKELEVEL",          "GNUMAKEFLAGS",
                                                "KBUILD_OUTPUT",      "KBUILD_EXTMOD",
                                                "KBUILD_SRC",         "KBUILD_VERBOSE",
                                                "KCONFIG_CONFIG",     "KCONFIG_AUTOCONFIG",
                                                "KCONFIG_AUTOHEADER", "sub_make_done",
                                                "MAKEFILES",          "obj"};
/* Those that can change a command. The time, user and host of a build cannot. */
static const char HEEDED_VARIABLE[] =
    "^(?!KBUILD_BUILD_)(K[A-Z]*FLAGS|KBUILD_|KCONFIG_|CONFIG_|CROSS|LLVM|CFLAGS_|EXTRA_CFLAGS=|W=)";

enum { ERROR_LINES = 8 };

const char *last_lines(char *text)
{
    const char *start = g_strchomp(text) + strlen(text);
    for (unsigned lines = 0; start > text; start--)
        if (start[-1] == '\n' && ++lines == ERROR_LINES)
            break;
    return start;
}

static char **own_environment(void)
{
    char **environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(FOREIGN_VARIABLES); i++)
        environment = g_environ_unsetenv(environment, FOREIGN_VARIABLES[i]);
    return environment;
}

Digest digest_environment(Digest seed)
{
    g_auto(GStrv) environment = own_environment();
    g_autoptr(Pattern) heeded = pattern_printf("%s", HEEDED_VARIABLE);
    for (char **setting = environment; *setting; setting++)
        if (pattern_occurs(heeded, *setting))
            seed += digest_text(0, *setting);
    return seed;
}

/* Their own path may have a space, at which make and the loader would split it. */
static const char *plain_name(const Make *make, const char *path)
{
    const char *link = intern_printf("%s%s", make->scratch, strrchr(path, '/'));
    return !symlink(path, link) || errno == EEXIST ? link : path;
}

/* Only the steered runs give a stranger's C to the compiler. */
static const char *readable_folders(const Make *make)
{
    return make->trusted && make->steering
               ? intern_printf("%s:%s:%s:%s", make->source, without_links(make->request->tree),
                               make->output, without_links(make->scratch))
               : "";
}

static char **environment_for(const Make *make, const char *log)
{
    const char *host_flags = g_getenv("HOSTCFLAGS"), *preloaded = g_getenv("LD_PRELOAD");
    const BuildRequest *request = make->request;
    const char *steering =
        make->steering ? intern_printf("%s/%s", request->makefiles, make->steering) : NULL;
    if (steering)
        g_ptr_array_add(make->inputs, (void *)steering);
    const char *const settings[][2] = {
        {"LC_ALL", "C"},
        /* kbuild drops LC_ALL, and then each of its hundreds of makes would load the user's locale.
         */
        {"LANG", "C"},
        /* Its helper programs run once, for less time than optimising them takes. */
        {"HOSTCFLAGS", join_text(host_flags ? host_flags : "", " ", "-O0")},
        {"TMPDIR", make->scratch},
        {"MAKEFILES", steering ? plain_name(make, steering) : ""},
        {"LD_PRELOAD", join_text(request->tracer ? plain_name(make, request->tracer) : "", " ",
                                 preloaded ? preloaded : "")},
        {READABLE_VARIABLE, readable_folders(make)},
        {TRACE_VARIABLE, log}};
    char **environment = own_environment();
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        environment = g_environ_setenv(environment, settings[i][0], settings[i][1], true);
    return environment;
}

bool run_make(Make *make, const char *const *arguments, MakeOutput *output, GError **error)
{
    const char *log = intern_printf("%s/trace", make->scratch);
    g_mkdir_with_parents(make->scratch, 0700);
    if (!g_file_set_contents_full(log, "", 0, G_FILE_SET_CONTENTS_NONE, 0600, error))
        return false;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "make", "-C", make->source,
                            intern_printf("O=%s", make->output),
                            intern_printf("ARCH=%s", make->request->arch->arch),
                            intern_printf("-j%u", make->request->jobs), make->compiler, NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder), environment = environment_for(make, log);
    g_autofree char *printed = NULL, *complaints = NULL;
    int status = 0;
    if (!g_spawn_sync(NULL, command, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &printed,
                      &complaints, &status, error))
        return false;
    make->is_untraced |= !read_trace(make, log, make->inputs);
    if (output && WIFEXITED(status))
        *output = (MakeOutput){g_steal_pointer(&printed), g_steal_pointer(&complaints), !status};
    if (!status || (output && WIFEXITED(status)))
        return true;
    g_autofree char *targets = g_strjoinv(" ", (char **)arguments);
    return fail(error, "make %s failed:\n%s", targets, last_lines(complaints));
}
