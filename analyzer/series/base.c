/* Keeps what a series changed in the checkout from being run, or from steering the check. */
#include "series/input.h"

#include "base/pattern.h"
#include "base/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/file.h>

/* Files that make neither reads nor runs. A name must be plain, since it may reach a shell. */
static const char SOURCE[] = "\\A(?=[\\w./+,-]+\\z)(?!scripts/|(.*/)?(tools|generated)/)"
                             "(.*\\.([chS]|rst|dtsi?)|MAINTAINERS|Documentation/.*\\.yaml)$";
/* Those of them from which "make prepare" may build a program or generate a header. */
static const char READ_BY_PREPARE[] = "(\\.h|(offsets|bounds)\\w*\\.c)$";

/* One copy for each tree is kept and brought up to date, so its paths and its cache stay valid. */
static bool copy_base(Series *series, GError **error)
{
    if (series->copy)
        return true;
    const Work *work = series->work;
    g_autofree char *cache =
        g_canonicalize_filename(series->request.cache ? series->request.cache : work->folder, NULL);
    const char *home = intern_printf("%s/bases/%016" PRIx64, cache, digest_text(0, work->tree));
    const char *copy = intern_printf("%s/tree", home), *whole = intern_printf("%s/index", home),
               *unfinished = intern_printf("%s/unfinished", home);
    if (!mark_disposable(home) || (series->copy_lock = open(home, O_RDONLY | O_CLOEXEC)) < 0)
        return fail(error, "cannot write to %s: %s", home, g_strerror(errno));
    progress("pteflow: copying the base of the series");
    flock(series->copy_lock, LOCK_EX);
    /* The index is away while the copy changes, so an interrupted one is never built upon. */
    if (g_rename(whole, unfinished)) {
        remove_tree(copy);
        g_unlink(unfinished);
        g_unlink(intern_printf("%s.lock", unfinished));
    }
    g_mkdir(copy, 0700);
    if (!check_out(work, series->base_commit, copy, unfinished, error))
        return false;
    series->copy = copy;
    return !g_rename(unfinished, whole) ||
           fail(error, "cannot write %s: %s", whole, g_strerror(errno));
}

/* Its name in the tree, if the checkout changes it, a file in it, or a link on the way to it. */
static const char *changed_name(const Series *series, const char *path)
{
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    for (char *slash = whole; (slash = strchr(slash + 1, '/'));) {
        g_autofree char *folder = g_strndup(whole, (size_t)(slash - whole));
        g_autofree char *real = realpath(folder, NULL);
        if (g_strcmp0(real, series->work->tree))
            continue;
        EACH (const Change, change, series->to_base)
            if (path_lies_in(changed_path(change), slash + 1) ||
                path_lies_in(slash + 1, changed_path(change)))
                return g_intern_string(slash + 1);
    }
    g_autofree char *real = realpath(path, NULL);
    return real && !g_str_equal(real, whole) ? changed_name(series, real) : NULL;
}

bool series_guard_cache(const Series *series, GError **error)
{
    const char *cache = series->request.cache;
    return !cache || !changed_name(series, cache) ||
           fail(error,
                "the checkout changes files in the cache %s; choose another with --cache-dir",
                cache);
}

bool series_guard_path(Series *series, const char **path, GError **error)
{
    const char *name = *path && series->base_is_trusted ? changed_name(series, *path) : NULL;
    if (!name)
        return true;
    if (!copy_base(series, error))
        return false;
    *path = intern_printf("%s/%s", series->copy, name);
    series_note(series, "the checkout changes %s, so it was taken from the base", name);
    return g_file_test(*path, G_FILE_TEST_EXISTS) ||
           fail(error, "%s is not in the base, and a series may not steer its own check", name);
}

bool is_inert(const char *path)
{
    return text_matches(SOURCE, path);
}

static bool make_sees_change(const Series *series, bool prepared)
{
    g_autoptr(Pattern) preparing = pattern_printf("%s", READ_BY_PREPARE);
    EACH (const Change, change, series->to_base) {
        const char *path = change->old_path;
        if (!path || !is_inert(path) || (!prepared && pattern_occurs(preparing, path)))
            return true;
    }
    return false;
}

/* Through such a link a patch could name any file as one of the tree. */
static bool adds_link(const Series *series)
{
    EACH (const Change, change, series->to_base)
        if (change->old_path &&
            g_file_test(intern_printf("%s/%s", series->work->tree, change->old_path),
                        G_FILE_TEST_IS_SYMLINK))
            return true;
    return false;
}

bool series_guard_build(Series *series, BuildRequest *request, GError **error)
{
    const char *tree = series->work->tree, *own = intern_printf("%s/.config", tree);
    g_autofree char *build_dir = request->build_dir ? realpath(request->build_dir, NULL) : NULL;
    if (!g_strcmp0(build_dir, tree) && is_file(own))
        request->build_dir = NULL;
    if (!series_guard_path(series, &request->build_dir, error) ||
        !series_guard_path(series, &request->config, error) ||
        !series_guard_path(series, &request->database, error))
        return false;
    bool prepared = !request->config && is_prepared(request->build_dir ? request->build_dir : tree);
    bool link = adds_link(series);
    if (request->database || !series->base_is_trusted)
        return !link ||
               fail(error, "the checkout has a link that is not in the base of the series, "
                           "and may lead to any file: check out the base");
    if (!link && !make_sees_change(series, prepared))
        return true;
    if (!copy_base(series, error))
        return false;
    request->tree = series->copy;
    if (!request->build_dir && !request->config && is_file(own) && !changed_name(series, own))
        request->config = own;
    return true;
}
