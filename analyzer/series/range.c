/* The commits of A..B. */
#include "series/input.h"

enum { FIELD_COMMIT, FIELD_PARENTS, FIELD_AUTHOR, FIELD_SUBJECT, FIELD_COUNT };

static const char *find_end(const Work *work, const char *name, GError **error)
{
    const char *commit = find_commit(work, *name ? name : "HEAD");
    if (!commit)
        fail(error, "the repository of %s has no commit '%s'", work->tree, name);
    return commit;
}

static bool add_commit(Series *series, char *const *fields, GError **error)
{
    if (!*fields[FIELD_PARENTS])
        return fail(error,
                    "commit %s has no parent here; if the clone is shallow, fetch more of it",
                    fields[FIELD_COMMIT]);
    PatchOrigin origin = {.subject = g_intern_string(fields[FIELD_SUBJECT]),
                          .author = g_intern_string(fields[FIELD_AUTHOR]),
                          .commit = g_intern_string(fields[FIELD_COMMIT])};
    Patch *patch = add_patch(series, origin, tree_in_commit(series->work, origin.commit));
    g_auto(GStrv) parents = g_strsplit(fields[FIELD_PARENTS], " ", -1);
    for (char **parent = parents; *parent; parent++)
        g_ptr_array_add(patch->parents, (void *)tree_in_commit(series->work, *parent));
    return true;
}

bool read_range(Series *series, GError **error)
{
    const Work *work = series->work;
    const char *range = series->request.input;
    if (!work->prefix)
        return fail(error, "%s is no file, and a range needs %s to be a git checkout: %s", range,
                    series->request.tree, work->no_repository);
    g_auto(GStrv) ends = g_strsplit(range, strstr(range, "...") ? "..." : "..", 2);
    const char *from = find_end(work, ends[0], error);
    const char *to = from ? find_end(work, ends[1], error) : NULL;
    if (!to)
        return false;
    if (!(series->base_commit = first_line(git_user(work, WORDS("merge-base", from, to), NULL))))
        return fail(
            error,
            "the ends of %s have no common commit; if the clone is shallow, fetch more of it",
            range);
    series->base = tree_in_commit(work, series->base_commit);
    series->base_is_trusted = true;
    g_autoptr(GString) list = git_user(
        work,
        WORDS("rev-list", "--reverse", "--topo-order", "--no-commit-header", "--encoding=UTF-8",
              "--format=%H%n%P%n%an <%ae>%n%s", to, "--not", from, "--"),
        error);
    if (!list)
        return false;
    g_auto(GStrv) lines = g_strsplit(list->str, "\n", -1);
    unsigned count = g_strv_length(lines);
    for (unsigned i = 0; i + FIELD_COUNT <= count; i += FIELD_COUNT)
        if (!add_commit(series, lines + i, error))
            return false;
    return series->patches->len || fail(error, "the range %s holds no commit", range);
}
