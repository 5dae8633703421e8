#include "solve/result_cache.h"

#include "kbuild/selection.h"
#include "results/json.h"

static Digest digest_words(Digest digest, const GPtrArray *words)
{
    EACH (const char, word, words)
        digest = digest_text(digest, word);
    return digest;
}

Digest result_cache_key(const Model *model, const Build *build, Cache *cache,
                        const CheckOptions *options)
{
    Digest key =
        digest_number(cache_key(cache, "check"), files_digest(cache_files(cache), options->worker));
    key =
        digest_text(digest_text(digest_number(key, model->digest), build->tree), build->directory);
    EACH (const Command, command, build->commands)
        key = digest_words(
            digest_words(digest_text(digest_text(key, command->source), command->object),
                         command->flags),
            command->include_dirs);
    if (options->selection)
        key = digest_words(key, options->selection->paths);
    key = digest_text(key, build->module ? build->module : "");
    return digest_number(key, options->map);
}

/* The digest of the answers; the words; the compiled lines of each file; the results as JSON. */
void result_cache_save(Cache *cache, Digest key, Index *index, GHashTable *inputs,
                       const Results *results)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new(), paths = g_ptr_array_new();
    index_list_questions(index, words);
    Digest answers = index_answers(index, words);
    g_autoptr(GString) bytes = g_string_new_len((const char *)&answers, sizeof answers);
    EACH (const char, word, words)
        append_string(bytes, word);
    append_string(bytes, "");
    GHashTableIter each;
    g_hash_table_iter_init(&each, results->compiled);
    for (void *file, *value; g_hash_table_iter_next(&each, &file, &value);) {
        const GByteArray *lines = value;
        append_string(bytes, file);
        g_string_append_len(bytes, (const char *)&lines->len, sizeof lines->len);
        g_string_append_len(bytes, (const char *)lines->data, lines->len);
    }
    append_string(bytes, "");
    g_autoptr(json_t) root = results_to_json(results);
    g_autofree char *text = json_dumps(root, JSON_COMPACT);
    g_string_append(bytes, text);
    g_hash_table_iter_init(&each, inputs);
    for (void *path; g_hash_table_iter_next(&each, &path, NULL);)
        g_ptr_array_add(paths, path);
    g_ptr_array_sort(paths, compare_strings);
    /* JSON cannot hold a file name that is not UTF-8. */
    if (!strstr(text, "\xEF\xBF\xBD"))
        cache_save(cache, key, paths, bytes);
}

Results *result_cache_load(Cache *cache, Digest key, Index *index)
{
    size_t size = 0;
    g_autoptr(GMappedFile) saved = cache_load(cache, key, &size);
    if (!saved)
        return NULL;
    const char *start = g_mapped_file_get_contents(saved), *at = start + sizeof(Digest);
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (; *at; at = next_string(at))
        g_ptr_array_add(words, (void *)at);
    if (index_answers(index, words) != *(const Digest *)start)
        return NULL;
    g_autoptr(GHashTable) compiled = compiled_new();
    for (at++; *at;) {
        GByteArray *lines = compiled_file(compiled, at);
        unsigned length = 0;
        at = next_string(at);
        memcpy(&length, at, sizeof length);
        g_byte_array_append(lines, (const uint8_t *)at + sizeof length, length);
        at += sizeof length + length;
    }
    at++;
    g_autoptr(json_t) root = json_loadb(at, size - (size_t)(at - start), 0, NULL);
    Results *results = results_from_json(root, NULL);
    if (results) {
        g_hash_table_unref(results->compiled);
        results->compiled = g_steal_pointer(&compiled);
    }
    return results;
}
