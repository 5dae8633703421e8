/* The files as a check sees them: those on disk, some of them replaced by stand-ins. */
#pragma once

#include "base/base.h"

#include <sys/stat.h>

typedef struct Files Files;
typedef uint64_t Digest;

Digest digest_bytes(Digest seed, const void *bytes, size_t size);
Digest digest_text(Digest seed, const char *text);

Digest digest_number(Digest seed, uint64_t number);
/* For tables with long keys. */
unsigned hash_path(const void *path);

Files *files_new(void);
void files_free(Files *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Files, files_free)

/* From now on the absolute `path` has the content of `replacement`, which must not change. A NULL
 * replacement deletes it; `path` itself takes the stand-in away. */
void files_stand_in(Files *files, const char *path, const char *replacement);
/* Interned path -> interned replacement or NULL. */
GHashTable *files_stand_ins(const Files *files);
/* Where the content of the path is, or NULL if a stand-in deletes it. */
const char *files_actual(const Files *files, const char *path);

/* The bytes and a NUL after them, or NULL if there is no such file. `size` may be NULL. */
char *files_read(const Files *files, const char *path, size_t *size);

/* Interned names for files_digest() and files_stamp(), and so for the inputs of a cached result.
 * The first stands for the names in a folder, the second for whether anything has that path. */
const char *files_listing(const char *folder);
const char *files_presence(const char *path);

/* Each file is looked at once in a run. A missing one has the digest 0. */
Digest files_digest(Files *files, const char *path);
/* As good as the digest for telling that a file has not changed, and mostly had without reading it.
 */
Digest files_stamp(Files *files, const char *path);
/* The stamp of a file on disk, or 0 if it is too young to have one. */
Digest files_stamp_of(const Files *files, const struct stat *status);
