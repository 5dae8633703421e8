#include "load/macros.h"

enum { MAX_DEPTH = 6, SHORTEST_NAME = 4 };

const Mention *first_mention(Index *index, const char *name, WordRole role)
{
    const GArray *mentions = index_mentions(index, name);
    for (unsigned i = 0; i < mentions->len; i++)
        if (g_array_index(mentions, Mention, i).role == role)
            return &g_array_index(mentions, Mention, i);
    return NULL;
}

static GPtrArray *words_of(Index *index, const Mention *definition)
{
    g_autofree char *text = index_read(index, definition->source);
    const char *start = text;
    for (unsigned line = 1; line < definition->line && strchr(start, '\n'); line++)
        start = strchr(start, '\n') + 1;
    GPtrArray *words = g_ptr_array_new();
    for (Scanner scanner = scanner_new(start);
         scan_word(&scanner) && span_is(scanner.macro, definition->macro);)
        if (scanner.role == WORD_USE && scanner.word.length >= SHORTEST_NAME)
            g_ptr_array_add(words, (void *)span_intern(scanner.word));
    return words;
}

static bool extend(Index *index, const char *name, Pattern *wanted, GPtrArray *chain,
                   GHashTable *seen)
{
    const Mention *definition =
        g_hash_table_add(seen, (void *)name) ? first_mention(index, name, WORD_DEFINE) : NULL;
    if (!definition)
        return false;
    g_ptr_array_add(chain, (void *)definition);
    if (pattern_occurs(wanted, name))
        return true;
    g_autoptr(GPtrArray) words =
        chain->len <= MAX_DEPTH ? words_of(index, definition) : g_ptr_array_new();
    EACH (const char, word, words)
        if (extend(index, word, wanted, chain, seen))
            return true;
    g_ptr_array_remove_index(chain, chain->len - 1);
    return false;
}

GPtrArray *macro_chain(Index *index, const char *name, Pattern *wanted)
{
    GPtrArray *chain = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    extend(index, g_intern_string(name), wanted, chain, seen);
    return chain;
}
