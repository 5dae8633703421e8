#include "load/snapshot.h"

/* Summaries, an empty one, then for each word its name, a count and so many records. */
typedef struct {
    uint32_t summary; /* its offset in the file */
    uint32_t role, line;
    /* The names of the macro and the function follow. */
} Record;

static const char *skip_records(const char *at)
{
    uint32_t count = 0;
    memcpy(&count, at, sizeof count);
    for (at += sizeof count; count; count--)
        at = next_string(next_string(at + sizeof(Record)));
    return at;
}

Snapshot snapshot_open(Cache *cache, Digest key)
{
    size_t size = 0;
    Snapshot snapshot = {cache_load(cache, key, &size), g_hash_table_new(hash_path, g_str_equal),
                         g_hash_table_new(g_str_hash, g_str_equal)};
    if (!snapshot.file)
        return snapshot;
    const char *at = g_mapped_file_get_contents(snapshot.file), *end = at + size;
    for (const Summary *summary; (summary = (const Summary *)at)->size; at += summary->size)
        g_hash_table_insert(snapshot.summaries, (void *)summary->text, (void *)summary);
    for (at += sizeof(Summary); at < end; at = skip_records(next_string(at)))
        g_hash_table_insert(snapshot.words, (void *)at, (void *)next_string(at));
    return snapshot;
}

void snapshot_close(Snapshot *snapshot)
{
    g_hash_table_unref(snapshot->summaries);
    g_hash_table_unref(snapshot->words);
    g_clear_pointer(&snapshot->file, g_mapped_file_unref);
}

bool snapshot_mentions(const Snapshot *snapshot, const char *word, GHashTable *by_summary,
                       GArray *mentions)
{
    const char *at = g_hash_table_lookup(snapshot->words, word);
    if (!at)
        return false;
    const char *end = skip_records(at);
    for (at += sizeof(uint32_t); at < end;) {
        Record record;
        memcpy(&record, at, sizeof record);
        const char *macro = at + sizeof record, *function = next_string(macro);
        Mention mention = {
            g_hash_table_lookup(by_summary,
                                g_mapped_file_get_contents(snapshot->file) + record.summary),
            (WordRole)record.role, *macro ? g_intern_string(macro) : NULL,
            *function ? g_intern_string(function) : NULL, record.line};
        if (mention.source)
            g_array_append_val(mentions, mention);
        at = next_string(function);
    }
    return true;
}

void snapshot_save(Cache *cache, Digest key, const GPtrArray *sources, GHashTable *mentions)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    g_autoptr(GHashTable) offsets = g_hash_table_new(NULL, NULL);
    EACH (const Source, source, sources) {
        g_hash_table_insert(offsets, (void *)source, GSIZE_TO_POINTER(bytes->len));
        g_string_append_len(bytes, (const char *)source->summary, source->summary->size);
    }
    g_string_append_len(bytes, (const char *)&(Summary){0}, sizeof(Summary));
    GHashTableIter each;
    g_hash_table_iter_init(&each, mentions);
    for (void *word, *value; g_hash_table_iter_next(&each, &word, &value);) {
        const GArray *list = value;
        append_string(bytes, word);
        g_string_append_len(bytes, (const char *)&list->len, sizeof(uint32_t));
        for (unsigned i = 0; i < list->len; i++) {
            const Mention *mention = &g_array_index(list, Mention, i);
            Record record = {GPOINTER_TO_UINT(g_hash_table_lookup(offsets, mention->source)),
                             mention->role, mention->line};
            g_string_append_len(bytes, (const char *)&record, sizeof record);
            append_string(bytes, mention->macro);
            append_string(bytes, mention->function);
        }
    }
    cache_save(cache, key, NULL, bytes);
}
