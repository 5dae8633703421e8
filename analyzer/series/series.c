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

static bool is_range(const char *input)
{
    return strstr(input, "..") && !strstr(input, "../") && !g_file_test(input, G_FILE_TEST_EXISTS);
}

static bool read_mails(Series *series, GError **error)
{
    g_autoptr(GPtrArray) mails = g_ptr_array_new_with_free_func(mail_free);
    if (!collect_mails(series, mails, error))
        return false;
    g_autoptr(GPtrArray) chosen = choose_mails(series, mails, error);
    return chosen && apply_mails(series, chosen, error);
}

/* Git writes each diff anew, so it is the same whatever form the series came in. */
static bool describe(const Work *work, Patch *patch, GError **error)
{
    const char *before = patch->parents->pdata[0];
    GPtrArray *changes = compare_trees(work, before, patch->tree, error);
    if (!changes)
        return false;
    g_ptr_array_extend_and_steal(patch->changes, changes);
    g_autoptr(GString) diff =
        git_both(work, WORDS("diff-tree", "-p", "-M", before, patch->tree), NULL, error);
    if (!diff)
        return false;
    g_autofree char *text = g_utf8_make_valid(diff->str, (gssize)diff->len);
    patch->diff = g_intern_string(text);
    return true;
}

Series *series_open(const SeriesRequest *request, GError **error)
{
    g_autoptr(Series) series = g_new(Series, 1);
    *series = (Series){
        .request = *request,
        .work = work_open(request->tree, error),
        .patches = g_ptr_array_new_with_free_func(patch_free),
        .notes = g_array_new(false, false, sizeof(Note)),
        .copy_lock = -1,
        .set_aside = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref)};
    if (!series->work || !(is_range(request->input) ? read_range : read_mails)(series, error))
        return NULL;
    EACH (Patch, patch, series->patches)
        if (patch->parents->len == 1 && !describe(series->work, patch, error))
            return NULL;
    series->to_base = series->base_commit
                          ? compare_checkout(series->work, series->base_commit, error)
                          : g_ptr_array_new();
    return series->to_base ? g_steal_pointer(&series) : NULL;
}

void series_close(Series *series)
{
    close(series->copy_lock);
    g_clear_pointer(&series->work, work_close);
    g_clear_pointer(&series->to_base, g_ptr_array_unref);
    g_ptr_array_unref(series->patches);
    g_array_unref(series->notes);
    g_hash_table_unref(series->set_aside);
    g_free(series->options);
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
