/* Limits the cache's folders by their number, since measuring a tree would take seconds. The files
 * in results/ are left to the cache itself. */
#include "cli/cli.h"

#include "base/janitor.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <time.h>

enum { HOUR = 60 * 60, DAY = 24 * HOUR };

typedef struct {
    const char *parent, *prefix;
    unsigned kept;
    time_t grace; /* a folder that changed this recently may be in use without a lock */
} Quota;

static const Quota QUOTAS[] = {
    {"builds", "", 32, DAY}, {"bases", "", 3, 0}, {"b4", "", 100, HOUR}, {".", "scratch-", 0, DAY}};

static time_t last_used(const char *folder)
{
    GStatBuf status;
    return g_lstat(folder, &status) || !S_ISDIR(status.st_mode) ? time(NULL) : status.st_mtime;
}

static int newest_first(const void *a, const void *b)
{
    time_t left = last_used(*(const char *const *)a), right = last_used(*(const char *const *)b);
    return (left < right) - (left > right);
}

/* It is moved away first, so that no run finds half of it. */
static void discard(const char *cache, const char *folder, const Quota *quota)
{
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (lock < 0)
        return;
    g_autofree char *bin = g_build_filename(cache, "scratch-XXXXXX", NULL);
    if (!flock(lock, LOCK_EX | LOCK_NB) && time(NULL) - last_used(folder) >= quota->grace &&
        g_mkdtemp(bin)) {
        remove_at_exit(bin);
        mark_disposable(bin);
        g_rename(folder, intern_printf("%s/0", bin));
    }
    close(lock);
}

static void enforce(const char *cache, const Quota *quota)
{
    const char *path = intern_printf("%s/%s", cache, quota->parent);
    g_autoptr(GDir) parent = g_dir_open(path, 0, NULL);
    if (!parent)
        return;
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    for (const char *name; (name = g_dir_read_name(parent));)
        if (g_str_has_prefix(name, quota->prefix) &&
            is_disposable(intern_printf("%s/%s", path, name)))
            g_ptr_array_add(folders, (void *)intern_printf("%s/%s", path, name));
    if (folders->len > quota->kept)
        g_ptr_array_sort(folders, newest_first);
    for (unsigned i = quota->kept; i < folders->len; i++)
        discard(cache, folders->pdata[i], quota);
}

void prune_cache(const Options *options)
{
    if (!options->cache_dir)
        return;
    g_autofree char *cache = g_canonicalize_filename(options->cache_dir, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(QUOTAS); i++)
        enforce(cache, &QUOTAS[i]);
}
