/*
 * Results stored by content. A key names a piece of work, and its manifest lists the files that
 * the work last read. A result is filed under the key and those files' contents, so undoing an
 * edit finds the earlier result again.
 */
#pragma once

#include "base/files.h"

typedef struct Cache Cache;

/* Without a directory the cache is a temporary folder, which cache_close() deletes. */
Cache *cache_open(const char *directory, GError **error);
void cache_close(Cache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cache, cache_close)

/* The user may keep other things in the cache's folder, so only a folder with this mark is ever
 * pruned. Makes the folder if need be. */
bool mark_disposable(const char *folder);
bool is_disposable(const char *folder);

const char *cache_directory(const Cache *cache);

/* An unused interned path in a folder that cache_close() deletes. */
const char *cache_scratch(Cache *cache, const char *suffix);

Files *cache_files(const Cache *cache);

/* The start of a key for work that this program does itself; another build of it has other keys. */
Digest cache_key(Cache *cache, const char *work);

/* Whether the file changed during this run, so that nothing made from it may be kept. */
bool cache_saw_change(Cache *cache, const char *path);

/* The interned path of the result whose inputs are as they are now, or NULL. */
const char *cache_find(Cache *cache, Digest key);
/* Also adds copies of the inputs' paths to a set. */
const char *cache_find_inputs(Cache *cache, Digest key, GHashTable *inputs);

/*
 * Files a scratch file as the result of `key`, and returns where it now is. An input may be a
 * file that does not exist. A result stays in scratch if an input changed during the run.
 */
const char *cache_keep(Cache *cache, Digest key, const GPtrArray *inputs, const char *scratch);

/* The same for a result in memory, with a guard against damage. `inputs` may be NULL. */
void cache_save(Cache *cache, Digest key, const GPtrArray *inputs, GString *bytes);
GMappedFile *cache_load(Cache *cache, Digest key, size_t *size);

/* Adds a copy to a set of inputs, unless that has the path. */
void add_path(GHashTable *paths, const char *path);
