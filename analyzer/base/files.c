#include "base/files.h"

#include <xxhash.h>

struct Files {
    GHashTable *stand_ins;
    GHashTable *digests; /* actual path -> Digest */
};

Digest digest_bytes(Digest seed, const void *bytes, size_t size)
{
    return XXH3_64bits_withSeed(bytes, size, seed);
}

Digest digest_text(Digest seed, const char *text)
{
    return digest_bytes(seed, text, strlen(text) + 1);
}

Files *files_new(void)
{
    Files *files = g_new(Files, 1);
    *files = (Files){g_hash_table_new(g_str_hash, g_str_equal),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return files;
}

void files_free(Files *files)
{
    g_hash_table_unref(files->stand_ins);
    g_hash_table_unref(files->digests);
    g_free(files);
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
    g_autofree char *plain =
        strstr(path, "/.") || strstr(path, "//") ? g_canonicalize_filename(path, NULL) : NULL;
    void *replacement = NULL;
    return g_hash_table_lookup_extended(files->stand_ins, plain ? plain : path, NULL, &replacement)
               ? replacement
               : path;
}

char *files_read(const Files *files, const char *path, size_t *size)
{
    char *bytes = NULL;
    path = files_actual(files, path);
    return path && is_file(path) && g_file_get_contents(path, &bytes, size, NULL) ? bytes : NULL;
}

Digest files_digest(Files *files, const char *path)
{
    const char *actual = files_actual(files, path);
    Digest *digest = actual ? g_hash_table_lookup(files->digests, actual) : NULL;
    if (digest || !actual)
        return digest ? *digest : 0;
    digest = g_new0(Digest, 1);
    size_t size = 0;
    g_autofree char *bytes = files_read(files, path, &size);
    if (bytes)
        *digest = digest_bytes(0, bytes, size) | 1;
    g_hash_table_insert(files->digests, g_strdup(actual), digest);
    return *digest;
}
