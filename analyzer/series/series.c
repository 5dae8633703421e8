#include "series/input.h"

#include <unistd.h>

static void patch_free(void *pointer)
{
    Patch *patch = pointer;
    g_ptr_array_unref(patch->parents);
    g_ptr_array_unref(patch->changes);
    g_ptr_array_unref(patch->left_out);
    g_free(patch);
}

Patch *add_patch(Series *series, PatchOrigin origin, const char *tree)
{
    Patch *patch = g_new(Patch, 1);
    *patch = (Patch){.origin = origin,
                     .tree = tree,
                     .parents = g_ptr_array_new(),
                     .changes = g_ptr_array_new_with_free_func(g_free),
                     .diff = "",
                     .left_out = g_ptr_array_new()};
    g_ptr_array_add(series->patches, patch);
    return patch;
}

void series_note(Series *series, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    add_note(series->notes, (Where){0}, text);
}

Series *series_new(const SeriesRequest *request)
{
    Series *series = g_new(Series, 1);
    *series = (Series){
        .request = *request,
        .patches = g_ptr_array_new_with_free_func(patch_free),
        .notes = g_array_new(false, false, sizeof(Note)),
        .copy_lock = -1,
        .trees = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)tree_free),
        .set_aside = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref)};
    return series;
}

void series_close(Series *series)
{
    close(series->copy_lock);
    g_clear_pointer(&series->work, work_close);
    g_clear_pointer(&series->to_base, g_ptr_array_unref);
    g_ptr_array_unref(series->patches);
    g_array_unref(series->notes);
    g_hash_table_unref(series->set_aside);
    g_hash_table_unref(series->trees);
    g_clear_pointer(&series->settings, g_hash_table_unref);
    g_free(series);
}

GPtrArray *series_paths(const Series *series)
{
    GPtrArray *paths = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (const Patch, patch, series->patches) {
        EACH (const Change, change, patch->changes) {
            const char *const sides[] = {change->old_path, change->new_path};
            for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
                if (sides[i] && g_hash_table_add(seen, (void *)sides[i]))
                    g_ptr_array_add(paths, (void *)sides[i]);
        }
    }
    g_ptr_array_sort(paths, compare_strings);
    return paths;
}
