/* Configures a build folder of our own and generates its headers. */
#include "kbuild/internal.h"

#include "base/pattern.h"
#include "base/progress.h"

#include <glib/gstdio.h>

static int64_t modified(const char *folder, const char *name)
{
    GStatBuf status;
    return g_stat(intern_printf("%s/%s", folder, name), &status) ? 0 : status.st_mtime;
}

bool is_prepared(const char *build_dir)
{
    return modified(build_dir, "include/generated/asm-offsets.h") &&
           modified(build_dir, "include/config/auto.conf") >= modified(build_dir, ".config");
}

static bool copy_text(const char *from, const char *to, GError **error)
{
    g_autofree char *text = read_text(from, error);
    g_autofree char *folder = g_path_get_dirname(to);
    g_mkdir_with_parents(folder, 0700);
    return text && g_file_set_contents(to, text, -1, error);
}

/* Kconfig only warns about a stray line, and would go on with its defaults. */
static bool check_config_file(const char *path, GError **error)
{
    g_autofree char *text = read_text(path, error);
    if (!text)
        return false;
    g_autoptr(Pattern) valid = pattern_printf("^(CONFIG_\\w+=|#|\\s*$)");
    g_autoptr(Pattern) option = pattern_printf("^(# )?CONFIG_\\w");
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (unsigned i = 0; lines[i]; i++)
        if (*lines[i] && !pattern_occurs(valid, lines[i]))
            return fail(error, "%s:%u: not a kernel configuration: expected CONFIG_NAME=value",
                        path, i + 1);
    return pattern_occurs(option, text) || fail(error, "%s sets no CONFIG_ option", path);
}

/* Makefiles expand the options, so a text that a stranger's Kconfig gives one could be run. */
static bool take_trusted_texts(const Make *make, const char *name, GError **error)
{
    static const char PLAIN[] =
        "(?:CONFIG_\\w+=(?:[ym]|-?\\d+|0[xX][[:xdigit:]]+)|# CONFIG_\\w+ is not set)$";
    const char *path = intern_printf("%s/%s", make->output, name);
    g_autofree char *own = read_text(path, error);
    g_autofree char *trusted =
        own ? read_text(intern_printf("%s/%s", make->trusted, name), error) : NULL;
    if (!trusted)
        return false;
    g_autoptr(Pattern) plain = pattern_printf("^%s\\n", PLAIN),
                       other = pattern_printf("^(?!%s).*\\n?", PLAIN);
    g_autofree char *texts = pattern_replace(plain, trusted, ""),
                    *rest = pattern_replace(other, own, ""), *both = g_strconcat(texts, rest, NULL);
    return g_file_set_contents(path, both, -1, error);
}

bool configure(Make *make, const char *config, GError **error)
{
    progress("pteflow: preparing the configuration");
    const char *target = config;
    if (g_path_is_absolute(config)) {
        if (!check_config_file(config, error) ||
            !copy_text(config, intern_printf("%s/.config", make->output), error))
            return false;
        target = "olddefconfig";
    }
    /* Before Linux 4.19, a target such as defconfig writes .config alone. */
    const char *derived = "include/config/auto.conf";
    return run_make(make, (const char *[]){"-s", target, NULL}, NULL, error) &&
           (modified(make->output, derived) ||
            run_make(make, (const char *[]){"-s", "syncconfig", NULL}, NULL, error)) &&
           (!make->trusted || (take_trusted_texts(make, ".config", error) &&
                               take_trusted_texts(make, derived, error)));
}

bool mirror_configuration(const Make *make, const char *build_dir, GError **error)
{
    /* In this order, and with no auto.conf.cmd to name more inputs, make finds them up to date. */
    static const char *const FILES[] = {".config", "include/config/auto.conf",
                                        "include/generated/autoconf.h"};
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++)
        if (!copy_text(intern_printf("%s/%s", build_dir, FILES[i]),
                       intern_printf("%s/%s", make->output, FILES[i]), error))
            return false;
    return g_file_set_contents(intern_printf("%s/include/config/auto.conf.cmd", make->output), "",
                               0, error) &&
           g_file_set_contents(intern_printf("%s/include/generated/rustc_cfg", make->output), "", 0,
                               error);
}

bool generate_headers(Make *make, const char *configured, GError **error)
{
    progress("pteflow: generating the kernel's headers");
    make->steering = "prepare.mk";
    return mirror_configuration(make, configured, error) &&
           run_make(make, (const char *[]){"-s", "prepare", NULL}, NULL, error);
}
