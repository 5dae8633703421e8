/* Takes the user's input through the steps that make a series of it. */
#include "series/input.h"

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
    g_autoptr(Series) series = series_new(request);
    series->work = work_open(request->tree, error);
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
