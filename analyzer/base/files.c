#include "base/files.h"

#include "base/arena.h"
#include "base/pattern.h"
#include "base/watch.h"

#include <xxhash.h>

/* File times can be this coarse, so a younger file may change again without showing it. */
enum { SETTLED_SECONDS = 2 };

static const char LISTING[] = "/", PRESENCE[] = "/?";
/* What editors, patch and a build in the tree leave behind. No makefile goes looking for it. */
static const char LITTER[] = "^[.#]|~$|\\.(orig|rej|[oas]|ko|mod|mod\\.c|order|tmp)$";

typedef struct {
    bool is_file, is_folder;
    Digest stamp, digest; /* 0 until needed */
} Known;

struct Files {
    GHashTable *stand_ins;
    GHashTable *known; /* actual path -> Known */
    int64_t settled;   /* seconds; what changed earlier can be told by its times */
    Pattern *litter;
    Arena arena;
    GMutex lock;
};

Digest digest_bytes(Digest seed, const void *bytes, size_t size)
{
    return XXH3_64bits_withSeed(bytes, size, seed);
}

Digest digest_text(Digest seed, const char *text)
{
    return digest_bytes(seed, text, strlen(text) + 1);
}

Digest digest_number(Digest seed, uint64_t number)
{
    return digest_bytes(seed, &number, sizeof number);
}

Files *files_new(void)
{
    Files *files = g_new(Files, 1);
    *files = (Files){.stand_ins = g_hash_table_new(g_str_hash, g_str_equal),
                     .known = g_hash_table_new(hash_path, g_str_equal),
                     .litter = pattern_printf("%s", LITTER),
                     .settled = g_get_real_time() / G_USEC_PER_SEC - SETTLED_SECONDS};
    g_mutex_init(&files->lock);
    return files;
}

void files_free(Files *files)
{
    g_hash_table_unref(files->stand_ins);
    g_hash_table_unref(files->known);
    pattern_free(files->litter);
    arena_clear(&files->arena);
    g_mutex_clear(&files->lock);
    g_free(files);
}

unsigned hash_path(const void *path)
{
    return (unsigned)XXH3_64bits(path, strlen(path));
}

void files_stand_in(Files *files, const char *path, const char *replacement)
{
    if (g_strcmp0(path, replacement) == 0)
        g_hash_table_remove(files->stand_ins, path);
    else
        g_hash_table_insert(files->stand_ins, (void *)g_intern_string(path),
                            (void *)g_intern_string(replacement));
}

GHashTable *files_stand_ins(const Files *files)
{
    return files->stand_ins;
}

const char *files_actual(const Files *files, const char *path)
{
    if (!g_hash_table_size(files->stand_ins))
        return path;
    bool is_plain = !strstr(path, "/./") && !strstr(path, "/../") && !strstr(path, "//");
    g_autofree char *plain = is_plain ? NULL : g_canonicalize_filename(path, NULL);
    void *replacement = NULL;
    return g_hash_table_lookup_extended(files->stand_ins, plain ? plain : path, NULL, &replacement)
               ? replacement
               : path;
}

static char *read_bytes(const char *path, size_t *size)
{
    char *bytes = NULL;
    watch_note_path(path);
    return g_file_get_contents(path, &bytes, size, NULL) ? bytes : NULL;
}

char *files_read(const Files *files, const char *path, size_t *size)
{
    path = files_actual(files, path);
    return path && is_file(path) ? read_bytes(path, size) : NULL;
}

Digest files_stamp_of(const Files *files, const struct stat *status)
{
    watch_note_status(status);
    const int64_t parts[] = {(int64_t)status->st_ino, status->st_size,
                             status->st_mtim.tv_sec,  status->st_mtim.tv_nsec,
                             status->st_ctim.tv_sec,  status->st_ctim.tv_nsec};
    return status->st_ctim.tv_sec < files->settled ? digest_bytes(0, parts, sizeof parts) | 1 : 0;
}

/* Most paths that are tried lie in folders that do not exist, and those need no system call. */
static Known *look_at(Files *files, const char *path)
{
    Known *known = g_hash_table_lookup(files->known, path);
    if (known)
        return known;
    char *key = arena_text(&files->arena, path), *slash = strrchr(key, '/');
    bool may_exist = true;
    if (slash && slash > key) {
        *slash = '\0';
        may_exist = look_at(files, key)->is_folder;
        *slash = '/';
    }
    known = ARENA_NEW(&files->arena, Known, 0);
    g_hash_table_insert(files->known, key, known);
    struct stat status;
    if (!may_exist || stat(path, &status))
        return known;
    known->is_folder = S_ISDIR(status.st_mode);
    known->is_file = S_ISREG(status.st_mode);
    known->stamp = files_stamp_of(files, &status);
    return known;
}

const char *files_listing(const char *folder)
{
    return intern_printf("%s%s", folder, LISTING);
}

const char *files_presence(const char *path)
{
    return intern_printf("%s%s", path, PRESENCE);
}

static Digest digest_listing(const Files *files, const char *path)
{
    Digest sum = 0;
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (!pattern_occurs(files->litter, name))
            sum += digest_text(0, name);
    return sum | 1;
}

static Digest identify(Files *files, const char *path, bool by_stamp)
{
    const char *actual = files_actual(files, path);
    if (!actual)
        return 0;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&files->lock);
    if (g_str_has_suffix(actual, PRESENCE)) {
        g_autofree char *subject = g_strndup(actual, strlen(actual) - strlen(PRESENCE));
        const Known *known = look_at(files, subject);
        return known->is_folder ? 2 : known->is_file;
    }
    Known *known = look_at(files, actual);
    if (!(g_str_has_suffix(actual, LISTING) ? known->is_folder : known->is_file))
        return 0;
    if (by_stamp && known->stamp && actual == path)
        return known->stamp;
    if (known->is_folder && !known->digest)
        known->digest = digest_listing(files, actual);
    size_t size = 0;
    g_autofree char *bytes = known->digest ? NULL : read_bytes(actual, &size);
    if (bytes)
        known->digest = digest_bytes(0, bytes, size) | 1;
    return known->digest;
}

Digest files_digest(Files *files, const char *path)
{
    return identify(files, path, false);
}

Digest files_stamp(Files *files, const char *path)
{
    return identify(files, path, true);
}
