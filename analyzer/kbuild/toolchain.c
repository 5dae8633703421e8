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

/* Debian's versioned packages install no plain `clang`. */
static const char *clang_variable(const BuildArch *arch, const char *text)
{
    const char *major = first_group("^CONFIG_CLANG_VERSION=(\\d+)\\d{4}\\s*$", text);
    const char *suffix =
        major && is_installed(intern_printf("clang-%s", major)) ? intern_printf("-%s", major) : "";
    if (!*suffix && !is_installed("clang") && arch->toolchain)
        return arch->toolchain;
    if (strstr(text, "\nCONFIG_LD_IS_LLD=y"))
        return intern_printf("LLVM=%s", *suffix ? suffix : "1");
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
