/* An index as the cache keeps it. Whatever it says of a file holds while the file's stamp does. */
#pragma once

#include "base/cache.h"
#include "load/index.h"

typedef struct {
    GMappedFile *file;
    GHashTable *summaries; /* path -> Summary */
    GHashTable *words;     /* word -> its mentions */
} Snapshot;

/* An absent or damaged one is empty. */
Snapshot snapshot_open(Cache *cache, Digest key);
void snapshot_close(Snapshot *snapshot);

/* Appends the word's mentions in the sources that `by_summary` has. False if it lacks the word. */
bool snapshot_mentions(const Snapshot *snapshot, const char *word, GHashTable *by_summary,
                       GArray *mentions);

/* `mentions` maps words to their arrays of Mention. */
void snapshot_save(Cache *cache, Digest key, const GPtrArray *sources, GHashTable *mentions);
