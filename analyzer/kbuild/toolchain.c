/* Chooses the compiler with which kbuild is run. */
#include "kbuild/internal.h"

#include "base/pattern.h"

static bool is_installed(const char *program)
{
    g_autofree char *path = g_find_program_in_path(program);
    return path != NULL;
}

static bool is_set(const char *variable)
{
    const char *value = g_getenv(variable);
    return value && *value;
}

/* "-19" for the clang of that version, or else for the newest that is installed under such a name.
 * A plain `clang` beside those is often too old for the kernel. */
static const char *clang_suffix(const char *major)
{
    enum { NEWEST = 40, OLDEST = 10 };
    if (major && is_installed(intern_printf("clang-%s", major)))
        return intern_printf("-%s", major);
    for (unsigned version = NEWEST; version >= OLDEST; version--)
        if (is_installed(intern_printf("clang-%u", version)))
            return intern_printf("-%u", version);
    return "";
}

static const char *clang_variable(const BuildArch *arch, const char *text)
{
    const char *suffix = clang_suffix(first_group("^CONFIG_CLANG_VERSION=(\\d+)\\d{4}\\s*$", text));
    if (!*suffix && !is_installed("clang"))
        return arch->toolchain;
    /* Debian gives all of LLVM's tools the suffix, and LLVM's own releases only clang. */
    bool wants_lld = strstr(text, "\nCONFIG_LD_IS_LLD=y");
    if (wants_lld && *suffix && is_installed(intern_printf("ld.lld%s", suffix)))
        return intern_printf("LLVM=%s", suffix);
    if (wants_lld && is_installed("ld.lld"))
        return "LLVM=1";
    return arch->toolchain && !is_set("CROSS_COMPILE") ? arch->toolchain
                                                       : intern_printf("CC=clang%s", suffix);
}

/* A configuration only stays the same under the compiler that made it, so that one comes first. */
const char *compiler_variable(const BuildArch *arch, const char *config)
{
    if (is_set("LLVM"))
        return NULL;
    g_autofree char *text = g_path_is_absolute(config) ? read_text(config, NULL) : NULL;
    if (text && strstr(text, "\nCONFIG_CC_IS_CLANG=y"))
        return clang_variable(arch, text);
    if (is_set("CROSS_COMPILE") || !arch->toolchain)
        return NULL;
    const char *prefix =
        text ? first_group("^CONFIG_CC_VERSION_TEXT=\"(\\w[\\w.-]*-)gcc ", text) : NULL;
    return prefix && is_installed(intern_printf("%sgcc", prefix))
               ? intern_printf("CROSS_COMPILE=%s", prefix)
               : arch->toolchain;
}

bool find_toolchain(const Make *make, GError **error)
{
    const BuildArch *arch = make->request->arch;
    if (!arch->toolchain || g_strcmp0(make->compiler, arch->toolchain))
        return true;
    const char *packages = "";
    EACH (const char, package, arch->packages)
        packages = join_text(packages, " ", package);
    EACH (const char, program, arch->programs)
        if (!is_installed(program))
            return fail(error,
                        "kbuild needs a compiler for %s, and %s is not installed: run 'apt-get "
                        "install %s', or set CROSS_COMPILE or LLVM as for make",
                        arch->arch, program, packages);
    return true;
}

const char *find_lost_options(const char *given, const char *used, GPtrArray *lost)
{
    static const char MAKER[] = "^CONFIG_CC_VERSION_TEXT=\"([^\"(]*(?:\\(.*\\) )?[\\d.]+)";
    g_autofree char *before = read_text(given, NULL), *after = read_text(used, NULL);
    const char *maker = before && after ? first_group(MAKER, before) : NULL;
    if (!maker || !g_strcmp0(maker, first_group(MAKER, after)))
        return NULL;
    /* Those that only describe the tools are bound to differ. */
    g_autoptr(Pattern) option = pattern_printf(
        "^CONFIG_(?!(?:CC|AS|LD|GCC|CLANG|RUSTC|TOOLS|TOOLCHAIN)_|\\w*(?:HAS|HAVE|SUPPORTS)_)"
        "(\\w+)=[ym]");
    for (Match match = {0}; pattern_next(option, before, strlen(before), &match);)
        if (!strstr(after, intern_printf("\nCONFIG_%s=", match_group(&match, before))))
            g_ptr_array_add(lost, (void *)match_group(&match, before));
    return maker;
}
