/* Limits the cache's folders by their number, since measuring a tree would take seconds. The files
 * in results/ are left to the cache itself. */
#include "cli/cli.h"

#include "base/janitor.h"
#include "base/pattern.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <time.h>

enum { HOUR = 60 * 60, DAY = 24 * HOUR };

typedef struct {
    const char *parent, *names;
    unsigned kept;
    time_t grace;  /* a folder that changed this recently may be in use without a lock */
    bool numbered; /* its files have numbers for names */
} Quota;

/* The user may keep other things in the folder of --cache-dir, so only our own names count. */
static const char DIGEST[] = "^[0-9a-f]{16}$";
static const Quota QUOTAS[] = {{"builds", DIGEST, 32, DAY, false},
                               {"bases", DIGEST, 3, 0, false},
                               {"b4", DIGEST, 100, HOUR, true},
                               {".", "^scratch-[[:alnum:]]{6}$", 0, DAY, true}};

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

static bool holds_only_numbered(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (!g_ascii_isdigit(*name))
            return false;
    return true;
}

/* It is moved away first, so that no run finds half of it. */
static void discard(const char *cache, const char *folder, const Quota *quota)
{
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (lock < 0)
        return;
    g_autofree char *bin = g_build_filename(cache, "scratch-XXXXXX", NULL);
    if (!flock(lock, LOCK_EX | LOCK_NB) && time(NULL) - last_used(folder) >= quota->grace &&
        (!quota->numbered || holds_only_numbered(folder)) && g_mkdtemp(bin)) {
        remove_at_exit(bin);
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
    g_autoptr(Pattern) ours = pattern_printf("%s", quota->names);
    g_autoptr(GPtrArray) folders = g_ptr_array_new();
    for (const char *name; (name = g_dir_read_name(parent));)
        if (pattern_occurs(ours, name))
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
