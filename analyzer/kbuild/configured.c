/* Tells which architecture a configuration or a compile database was made for. */
#include "kbuild/internal.h"

#include "base/pattern.h"

/* The heading has ARCH= as it was given, which may be another name for a folder. */
static const char *arch_of_config(const char *tree, const char *path, const char *text)
{
    const char *named = first_group("^# Linux/(\\w+) ", text);
    if (!named)
        named = first_group("(?:^|/)arch/(\\w+)/configs/", path);
    if (named && is_directory(intern_printf("%s/arch/%s", tree, named)))
        return named;
    g_autoptr(GDir) folders = g_dir_open(intern_printf("%s/arch", tree), 0, NULL);
    for (const char *name; folders && (name = g_dir_read_name(folders));) {
        g_autofree char *symbol = g_ascii_strup(name, -1);
        if (first_group(intern_printf("^CONFIG_(\\Q%s\\E)=y", symbol), text))
            return g_intern_string(name);
    }
    return NULL;
}

const char *configured_arch(const BuildRequest *request, const char **origin)
{
    *origin = request->database ? request->database : request->config;
    if (!*origin)
        *origin =
            intern_printf("%s/.config", request->build_dir ? request->build_dir : request->tree);
    g_autofree char *text = is_file(*origin) ? read_text(*origin, NULL) : NULL;
    if (!text)
        return NULL;
    return request->database ? first_group("arch/(\\w+)/include/generated", text)
                             : arch_of_config(request->tree, *origin, text);
}
