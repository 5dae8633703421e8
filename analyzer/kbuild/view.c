/*
 * A view is a tree made of links. kbuild refuses O= for a tree that was configured in place, and a
 * view hides that. It also holds the files that a series replaces.
 */
#include "kbuild/internal.h"

#include <errno.h>
#include <unistd.h>

typedef struct {
    const char *tree, *folder;
    GHashTable *hidden, *opened; /* interned paths; the folders that lead to those */
} View;

static void hide(const View *view, const char *path)
{
    g_hash_table_add(view->hidden, (void *)g_intern_string(path));
    for (const char *slash = path; (slash = strchr(slash + 1, '/'));)
        g_hash_table_add(view->opened, (void *)intern_printf("%.*s", (int)(slash - path), path));
}

static bool link_children(const View *view, const char *relative, GError **error)
{
    g_autofree char *source = g_build_filename(view->tree, relative, NULL);
    g_autofree char *target = g_build_filename(view->folder, relative, NULL);
    g_autoptr(GDir) folder = g_dir_open(source, 0, error);
    if (!folder)
        return false;
    g_mkdir_with_parents(target, 0700);
    for (const char *name; (name = g_dir_read_name(folder));) {
        const char *child = join_text(relative, "/", name),
                   *real = intern_printf("%s/%s", view->tree, child);
        if (g_hash_table_contains(view->opened, child)) {
            if (is_directory(real) && !link_children(view, child, error))
                return false;
        } else if (!g_hash_table_contains(view->hidden, child) &&
                   symlink(real, intern_printf("%s/%s", view->folder, child)) && errno != EEXIST) {
            return fail(error, "cannot make a link in %s: %s", target, g_strerror(errno));
        }
    }
    return true;
}

/* No folder on the way is a link, since each was opened. Any of the files may be a script. */
static bool write_file(const View *view, const char *path, GBytes *content, GError **error)
{
    const char *target = intern_printf("%s/%s", view->folder, path);
    g_autofree char *folder = g_path_get_dirname(target);
    g_mkdir_with_parents(folder, 0700);
    size_t size = 0;
    const char *bytes = g_bytes_get_data(content, &size);
    return is_file(target) || g_file_set_contents_full(target, size ? bytes : "", (gssize)size,
                                                       G_FILE_SET_CONTENTS_CONSISTENT, 0700, error);
}

const char *make_view(const BuildRequest *request, const char *tree, const char *folder,
                      GError **error)
{
    g_autoptr(GHashTable) hidden = g_hash_table_new(NULL, NULL),
                          opened = g_hash_table_new(NULL, NULL);
    View view = {tree, folder, hidden, opened};
    const char *const products[] = {
        ".config", "include/config", "include/generated",
        intern_printf("arch/%s/include/generated", request->arch->arch)};
    bool is_needed = request->replaced;
    for (size_t i = 0; i < G_N_ELEMENTS(products); i++) {
        hide(&view, products[i]);
        is_needed |= g_file_test(intern_printf("%s/%s", tree, products[i]), G_FILE_TEST_EXISTS);
    }
    if (!is_needed)
        return tree;
    g_autoptr(GList) paths = request->replaced ? g_hash_table_get_keys(request->replaced) : NULL;
    for (const GList *path = paths; path; path = path->next)
        hide(&view, path->data);
    if (!link_children(&view, "", error))
        return NULL;
    for (const GList *path = paths; path; path = path->next) {
        GBytes *content = g_hash_table_lookup(request->replaced, path->data);
        if (content && !write_file(&view, path->data, content, error))
            return NULL;
    }
    return folder;
}

Digest digest_replaced(Digest key, const BuildRequest *request)
{
    g_autoptr(GList) paths = request->replaced ? g_hash_table_get_keys(request->replaced) : NULL;
    for (const GList *path = paths; path; path = path->next) {
        GBytes *content = g_hash_table_lookup(request->replaced, path->data);
        Digest name = digest_text(request->distrusts_replaced, path->data);
        key += content
                   ? digest_bytes(name, g_bytes_get_data(content, NULL), g_bytes_get_size(content))
                   : name;
    }
    return key;
}
