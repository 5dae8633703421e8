#include "config/tree.h"

Tree *tree_new(const char *root, const Tree *like)
{
    Tree *tree = g_new(Tree, 1);
    *tree = (Tree){root, g_hash_table_new(NULL, NULL),
                   g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref)};
    if (!like)
        return tree;
    GHashTableIter each;
    g_hash_table_iter_init(&each, like->replaced);
    for (void *path, *content; g_hash_table_iter_next(&each, &path, &content);)
        g_hash_table_insert(tree->replaced, path, content);
    return tree;
}

void tree_free(Tree *tree)
{
    g_hash_table_unref(tree->replaced);
    g_hash_table_unref(tree->learned);
    g_free(tree);
}

char *tree_read(const Tree *tree, const char *path)
{
    g_autofree char *own = g_canonicalize_filename(path, tree->root);
    void *content = NULL;
    if (!g_hash_table_lookup_extended(tree->replaced, g_intern_string(path), NULL, &content))
        content = path_lies_in(own, tree->root) ? own : NULL;
    char *text = NULL;
    return content && g_file_get_contents(content, &text, NULL, NULL) ? text : NULL;
}

GPtrArray *tree_list(const Tree *tree, const char *folder)
{
    GPtrArray *paths = g_ptr_array_new();
    g_autoptr(GDir) listing = g_dir_open(intern_printf("%s/%s", tree->root, folder), 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (!g_hash_table_contains(tree->replaced, join_text(folder, "/", name)))
            g_ptr_array_add(paths, (void *)join_text(folder, "/", name));
    GHashTableIter each;
    g_hash_table_iter_init(&each, tree->replaced);
    for (void *path, *content; g_hash_table_iter_next(&each, &path, &content);)
        if (content && g_str_equal(parent_folder(path), folder))
            g_ptr_array_add(paths, path);
    g_ptr_array_sort(paths, compare_strings);
    return paths;
}

const char *parent_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    return intern_printf("%.*s", slash ? (int)(slash - path) : 0, path);
}

const char *last_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
