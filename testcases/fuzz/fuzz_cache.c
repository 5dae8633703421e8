/*
 * The cache's files. Their readers trust what has the right digest, so two things must hold: what
 * was written comes back, and a file that is changed in any way is not taken for another result.
 */
#include "fuzz.h"

#include "ir/ir.h"
#include "load/snapshot.h"

#include <glib/gstdio.h>

enum { KEY = 1 };

static Cache *temporary_cache(void);

static void close_temporary_cache(void)
{
    cache_close(temporary_cache());
}

static Cache *temporary_cache(void)
{
    static Cache *cache;
    if (!cache) {
        cache = cache_open(NULL, NULL);
        if (!cache || atexit(close_temporary_cache))
            abort();
    }
    return cache;
}

static void put_file(const char *path, const char *bytes, size_t size)
{
    if (g_unlink(path) ||
        !g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL))
        abort();
}

/* The input gives a new length, and then places with what to XOR there. */
static void damage(const char *path, const char *bytes, size_t size)
{
    g_autofree char *whole = NULL;
    size_t length = 0;
    if (!g_file_get_contents(path, &whole, &length, NULL))
        abort();
    const uint8_t *input = (const uint8_t *)bytes;
    for (size_t i = 1; i + 1 < size && i < input[0] / 16U; i += 2)
        ((uint8_t *)whole)[input[i] * length / 256] ^= input[i + 1];
    put_file(path, whole, length - length * (input[0] % 16U) / 15);
}

static void expect_same(const void *a, const void *b, size_t size)
{
    g_assert(!size || memcmp(a, b, size) == 0);
}

static bool unit_is_whole(const char *path, const IrBuilder *builder)
{
    IrUnit *unit = ir_open(path, NULL);
    if (!unit)
        return false;
#define TABLE(Type, name)                                                                          \
    g_assert(unit->name##_count == builder->name->len);                                            \
    expect_same(unit->name, builder->name->data, sizeof(Type) * builder->name->len);
    IR_TABLES(TABLE)
#undef TABLE
    ir_close(unit);
    return true;
}

static void try_unit(const char *path, const char *bytes, size_t size)
{
    IrBuilder *builder = ir_builder_new();
#define TABLE(Type, name)                                                                          \
    g_array_append_vals(builder->name, bytes, (unsigned)(size / sizeof(Type)));
    IR_TABLES(TABLE)
#undef TABLE
    if (!ir_write(builder, path, NULL) || !unit_is_whole(path, builder))
        abort();
    damage(path, bytes, size);
    unit_is_whole(path, builder);
    put_file(path, bytes, size);
    unit_is_whole(path, builder);
    ir_builder_free(builder);
    g_unlink(path);
}

static bool index_is_whole(const Source *source, const char *word, const Mention *mention)
{
    Snapshot snapshot = snapshot_open(temporary_cache(), KEY);
    const Summary *summary = g_hash_table_lookup(snapshot.summaries, source->path);
    if (summary) {
        expect_same(summary, source->summary, source->summary->size);
        g_autoptr(GHashTable) sources = g_hash_table_new(NULL, NULL);
        g_autoptr(GArray) read = g_array_new(false, false, sizeof(Mention));
        g_hash_table_insert(sources, (void *)summary, (void *)source);
        snapshot_mentions(&snapshot, word, sources, read);
        g_assert(read->len == 1 && g_array_index(read, Mention, 0).function == mention->function);
    }
    snapshot_close(&snapshot);
    return summary != NULL;
}

static void try_index(const char *bytes, size_t size)
{
    static Summarizer *summarizer;
    if (!summarizer)
        summarizer = summarizer_new(pattern_printf("^pte_t$"));
    g_autofree char *text = g_strndup(bytes, size);
    g_autofree Summary *summary = summarize(summarizer, "file.c", 1, text);
    Source source = {.path = "file.c", .summary = summary};
    Mention mention = {.source = &source, .function = *text ? g_intern_string(text) : NULL};
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_autoptr(GArray) mentions = g_array_new(false, false, sizeof mention);
    g_autoptr(GHashTable) words = g_hash_table_new(NULL, NULL);
    g_ptr_array_add(sources, &source);
    g_hash_table_insert(words, text, g_array_append_val(mentions, mention));
    snapshot_save(temporary_cache(), KEY, sources, words);
    if (!index_is_whole(&source, text, &mention))
        abort();
    damage(cache_find(temporary_cache(), KEY), bytes, size);
    index_is_whole(&source, text, &mention);
    /* The list of inputs has no digest of its own. */
    put_file(intern_printf("%s/results/%016x.inputs", cache_directory(temporary_cache()), KEY),
             bytes, size);
    index_is_whole(&source, text, &mention);
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t size)
{
    /* A list of inputs that names a real file would have it read. */
    if (!size || memchr(bytes, '/', size))
        return -1;
    try_unit(intern_printf("%s/unit", cache_directory(temporary_cache())), bytes, size);
    try_index(bytes, size);
    return 0;
}
