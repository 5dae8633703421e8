/* Each state as files that can be read without a build. */
#include "series/series.h"

static bool take_changes(const Series *series, Tree *tree, const GPtrArray *changes, GError **error)
{
    EACH (const Change, change, changes)
        if (change->old_path)
            g_hash_table_insert(tree->replaced, (void *)change->old_path, NULL);
    EACH (const Change, change, changes)
        if (change->new_path)
            g_hash_table_insert(tree->replaced, (void *)change->new_path,
                                change->blob ? (void *)work_path(series->work, change->blob)
                                             : NULL);
    return !changes->len || write_blobs(series->work, changes, error);
}

/* `changes` lead to it from the state `before`, and are worked out if NULL. */
static bool add_tree(const Series *series, const char *state, const char *before,
                     GPtrArray *changes, GError **error)
{
    if (series_tree(series, state))
        return true;
    g_autoptr(GPtrArray) way =
        changes ? g_ptr_array_ref(changes) : compare_trees(series->work, before, state, error);
    Tree *tree = tree_new(series_tree(series, before)->root, series_tree(series, before));
    g_hash_table_insert(series->trees, (void *)state, tree);
    return way && take_changes(series, tree, way, error);
}

bool series_read_trees(Series *series, const char *root, GError **error)
{
    Tree *base = tree_new(series->copy == root ? root : series->work->tree, NULL);
    g_hash_table_insert(series->trees, (void *)series->base, base);
    if (series->copy != root && !take_changes(series, base, series->to_base, error))
        return false;
    EACH (const Patch, patch, series->patches) {
        EACH (const char, parent, patch->parents)
            if (!add_tree(series, parent, series->base, NULL, error))
                return false;
        if (!add_tree(series, patch->tree, patch->parents->pdata[0],
                      patch->parents->len == 1 ? patch->changes : NULL, error))
            return false;
    }
    return true;
}

Tree *series_tree(const Series *series, const char *state)
{
    return g_hash_table_lookup(series->trees, state);
}

Tree *series_last_tree(const Series *series)
{
    const GPtrArray *patches = series->patches;
    return series_tree(series, patches->len
                                   ? ((const Patch *)patches->pdata[patches->len - 1])->tree
                                   : series->base);
}
