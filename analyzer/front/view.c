#include "front/view.h"

#include "base/base.h"

#include <sys/mman.h>
#include <unistd.h>

static void add_root(json_t *roots, const char *name, const char *content)
{
    json_array_append_new(roots, json_pack("{s:s, s:s, s:s}", "type",
                                           is_directory(content) ? "directory-remap" : "file",
                                           "name", name, "external-contents", content));
}

int open_view(const json_t *job)
{
    /* clang takes the first that fits, and a file may have given way to a folder of its name. */
    json_t *stand_ins = json_object_get(job, "stand_ins"), *roots = json_array();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (void *at = json_object_iter(stand_ins); at; at = json_object_iter_next(stand_ins, at))
        g_ptr_array_add(names, (void *)json_object_iter_key(at));
    g_ptr_array_sort(names, compare_strings);
    for (unsigned i = names->len; i-- > 0;)
        add_root(roots, names->pdata[i],
                 json_string_value(json_object_get(stand_ins, names->pdata[i])));
    const json_t *readable = json_object_get(job, "readable");
    for (size_t i = 0; i < json_array_size(readable); i++) {
        const char *path = json_string_value(json_array_get(readable, i));
        add_root(roots, path, path);
    }
    json_auto_t *view = json_pack("{s:i, s:b, s:b, s:o}", "version", 0, "use-external-names", 0,
                                  "fallthrough", 0, "roots", roots);
    g_autofree char *text = json_dumps(view, JSON_COMPACT);
    int file = text ? memfd_create("view", MFD_CLOEXEC) : -1;
    if (file < 0 || write(file, text, strlen(text)) == (ssize_t)strlen(text))
        return file;
    close(file);
    return -1;
}
