#include "base/cache.h"

#include "base/janitor.h"
#include "base/pattern.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <inttypes.h>

static const int64_t SIZE_LIMIT = INT64_C(2) << 30;

enum { PRUNE_INTERVAL = 64 << 20 };

static const char DISPOSABLE_MARK[] = ".made-by-pteflow";
/* A result, a manifest, or a text for the parser. */
static const char OWN_NAME[] = "\\A[0-9a-f]{16}(-[0-9a-f]{16}|\\.inputs|-text\\.[ch])\\z";

struct Cache {
    char *directory, *results, *scratch;
    bool temporary;
    int scratch_files;
    _Atomic int64_t growth;
    int64_t started; /* on the file system's clock */
    Files *files;
};

typedef struct {
    char *path;
    int64_t used, size;
} Stored;

static int64_t change_time(const char *path)
{
    GStatBuf status;
    if (g_stat(path, &status))
        return 0;
    return status.st_ctim.tv_sec * 1000000000 + status.st_ctim.tv_nsec;
}

bool mark_disposable(const char *folder)
{
    g_autofree char *mark = g_build_filename(folder, DISPOSABLE_MARK, NULL);
    return is_file(mark) ||
           (!g_mkdir_with_parents(folder, 0700) &&
            g_file_set_contents_full(mark, "", 0, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

bool is_disposable(const char *folder)
{
    g_autofree char *mark = g_build_filename(folder, DISPOSABLE_MARK, NULL);
    return is_file(mark);
}

Cache *cache_open(const char *directory, GError **error)
{
    g_autofree char *root = directory ? g_canonicalize_filename(directory, NULL)
                                      : g_dir_make_tmp("pteflow-XXXXXX", error);
    if (!root)
        return NULL;
    g_autofree char *results = g_build_filename(root, "results", NULL);
    g_autofree char *scratch = g_build_filename(root, "scratch-XXXXXX", NULL);
    if (g_mkdir_with_parents(results, 0700) || !g_mkdtemp(scratch)) {
        fail(error, "cannot write to the cache %s: %s; choose another with --cache-dir", root,
             g_strerror(errno));
        return NULL;
    }
    remove_at_exit(directory ? scratch : root);
    mark_disposable(scratch);
    Cache *cache = g_new(Cache, 1);
    *cache = (Cache){.directory = g_steal_pointer(&root),
                     .results = g_steal_pointer(&results),
                     .scratch = g_steal_pointer(&scratch),
                     .temporary = !directory,
                     .files = files_new()};
    cache->started = change_time(cache->scratch);
    return cache;
}

static int newest_first(const void *a, const void *b)
{
    int64_t left = ((const Stored *)a)->used, right = ((const Stored *)b)->used;
    return (left < right) - (left > right);
}

static void prune(const Cache *cache)
{
    g_autoptr(GDir) folder = g_dir_open(cache->results, 0, NULL);
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(Stored));
    g_autoptr(Pattern) own = pattern_printf("%s", OWN_NAME);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        if (!pattern_occurs(own, name))
            continue;
        GStatBuf status = {0};
        char *path = g_build_filename(cache->results, name, NULL);
        g_stat(path, &status);
        Stored file = {path, status.st_atime, status.st_size};
        g_array_append_val(files, file);
    }
    g_array_sort(files, newest_first);
    int64_t total = 0;
    for (unsigned i = 0; i < files->len; i++) {
        const Stored *file = &g_array_index(files, Stored, i);
        total += file->size;
        if (total > SIZE_LIMIT)
            g_unlink(file->path);
        g_free(file->path);
    }
}

void cache_close(Cache *cache)
{
    remove_tree(cache->temporary ? cache->directory : cache->scratch);
    /* Looking at every file is slow, so it is done about once for so much growth. */
    if (!cache->temporary && cache->growth > g_random_int_range(0, PRUNE_INTERVAL))
        prune(cache);
    files_free(cache->files);
    g_free(cache->directory);
    g_free(cache->results);
    g_free(cache->scratch);
    g_free(cache);
}

const char *cache_directory(const Cache *cache)
{
    return cache->directory;
}

const char *cache_scratch(Cache *cache, const char *suffix)
{
    return intern_printf("%s/%d%s", cache->scratch, g_atomic_int_add(&cache->scratch_files, 1),
                         suffix);
}

Files *cache_files(const Cache *cache)
{
    return cache->files;
}

static const char *manifest_path(const Cache *cache, Digest key)
{
    return intern_printf("%s/%016" PRIx64 ".inputs", cache->results, key);
}

Digest cache_key(Cache *cache, const char *work)
{
    return digest_text(files_digest(cache->files, "/proc/self/exe"), work);
}

bool cache_saw_change(Cache *cache, const char *path)
{
    bool ours =
        g_str_has_prefix(path, cache->directory) || files_actual(cache->files, path) != path;
    return !ours && files_stamp(cache->files, path) && change_time(path) > cache->started;
}

/* A manifest has this and a NUL-terminated path for each input. The stamp saves reading it. */
typedef struct {
    Digest stamp, digest;
} Input;

static Digest digest_input(Digest state, const char *path, Input input)
{
    return digest_text(state ^ input.digest, path);
}

static const char *result_path(const Cache *cache, Digest key, Digest state)
{
    return intern_printf("%s/%016" PRIx64 "-%016" PRIx64, cache->results, key, state);
}

void add_path(GHashTable *paths, const char *path)
{
    if (!g_hash_table_contains(paths, path))
        g_hash_table_add(paths, g_strdup(path));
}

static Digest present_state(Cache *cache, Digest key, const char *manifest, size_t size)
{
    Digest state = key;
    for (const char *at = manifest; at + sizeof(Input) < manifest + size;) {
        Input input;
        memcpy(&input, at, sizeof input);
        const char *path = at + sizeof input;
        if (files_stamp(cache->files, path) != input.stamp)
            input.digest = files_digest(cache->files, path);
        state = digest_input(state, path, input);

        at = next_string(path);
    }
    return state;
}

const char *cache_find_inputs(Cache *cache, Digest key, GHashTable *inputs)
{
    g_autofree char *manifest = NULL;
    size_t size = 0;
    if (!g_file_get_contents(manifest_path(cache, key), &manifest, &size, NULL))
        return NULL;
    const char *path = result_path(cache, key, present_state(cache, key, manifest, size));
    /* Pruning goes by access time, which a noatime mount would not keep. */
    const struct timespec touch[] = {{.tv_nsec = UTIME_NOW}, {.tv_nsec = UTIME_OMIT}};
    if (utimensat(AT_FDCWD, path, touch, 0))
        return NULL;
    for (size_t at = sizeof(Input); inputs && at < size;
         at += strlen(manifest + at) + 1 + sizeof(Input))
        add_path(inputs, manifest + at);
    return path;
}

const char *cache_find(Cache *cache, Digest key)
{
    return cache_find_inputs(cache, key, NULL);
}

/* Nothing is synced: a result has a digest of its own, and the cache is disposable. */
static bool write_scratch(const char *path, const GString *bytes)
{
    return g_file_set_contents_full(path, bytes->str, (gssize)bytes->len, G_FILE_SET_CONTENTS_NONE,
                                    0600, NULL);
}

const char *cache_keep(Cache *cache, Digest key, const GPtrArray *inputs, const char *scratch)
{
    g_autoptr(GString) manifest = g_string_new(NULL);
    Digest state = key;
    for (unsigned i = 0; inputs && i < inputs->len; i++) {
        const char *path = inputs->pdata[i];
        Input input = {files_stamp(cache->files, path), files_digest(cache->files, path)};
        if (cache_saw_change(cache, path))
            return scratch;
        g_string_append_len(manifest, (const char *)&input, sizeof input);
        append_string(manifest, path);
        state = digest_input(state, path, input);
    }
    const char *path = result_path(cache, key, state), *listed = cache_scratch(cache, ".inputs");
    GStatBuf status;
    if (!write_scratch(listed, manifest) || g_rename(listed, manifest_path(cache, key)) ||
        g_stat(scratch, &status) || g_rename(scratch, path))
        return scratch;
    cache->growth += status.st_size + (int64_t)manifest->len;
    return path;
}

void cache_save(Cache *cache, Digest key, const GPtrArray *inputs, GString *bytes)
{
    const char *scratch = cache_scratch(cache, ".saved");
    Digest digest = digest_bytes(0, bytes->str, bytes->len);
    g_string_append_len(bytes, (const char *)&digest, sizeof digest);
    if (write_scratch(scratch, bytes))
        cache_keep(cache, key, inputs, scratch);
    g_string_truncate(bytes, bytes->len - sizeof digest);
}

GMappedFile *cache_load(Cache *cache, Digest key, size_t *size)
{
    const char *path = cache_find(cache, key);
    g_autoptr(GMappedFile) file = path ? g_mapped_file_new(path, false, NULL) : NULL;
    if (!file || g_mapped_file_get_length(file) < sizeof(Digest))
        return NULL;
    const char *bytes = g_mapped_file_get_contents(file);
    *size = g_mapped_file_get_length(file) - sizeof(Digest);
    Digest digest = digest_bytes(0, bytes, *size);
    return memcmp(&digest, bytes + *size, sizeof digest) ? NULL : g_steal_pointer(&file);
}
