#include "front/trim.h"

#include <clang-c/Index.h>
#include <fnmatch.h>

/* A pasted name is guessed only from so many letters at its start. */
enum { PREFIX = sizeof(uint32_t) };

struct Trimmer {
    GHashTable *by_path; /* Glossary */

    /* Of the current unit. */
    GPtrArray *glossaries;
    GHashTable *pastes;    /* prefix_of() -> the globs of reached macros, until they are followed */
    GHashTable *unreached; /* name -> Defined, which leads to its namesakes */
};

Trimmer *trimmer_new(void)
{
    Trimmer *trimmer = g_new(Trimmer, 1);
    *trimmer = (Trimmer){g_hash_table_new_full(NULL, NULL, NULL, glossary_free), g_ptr_array_new(),
                         g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
                         g_hash_table_new(NULL, NULL)};
    return trimmer;
}

void trimmer_free(Trimmer *trimmer)
{
    g_hash_table_unref(trimmer->by_path);
    g_ptr_array_unref(trimmer->glossaries);
    g_hash_table_unref(trimmer->pastes);
    g_hash_table_unref(trimmer->unreached);
    g_free(trimmer);
}

Glossary *trimmer_read(Trimmer *trimmer, const Files *disk, const char *path)
{
    Glossary *glossary = g_hash_table_lookup(trimmer->by_path, path);
    if (!glossary) {
        size_t size = 0;
        char *text = files_read(disk, path, &size);
        g_hash_table_insert(trimmer->by_path, (void *)path,
                            glossary = glossary_new(path, text, size));
    }
    return glossary;
}

static void add_glossary(Trimmer *trimmer, Glossary *glossary)
{
    g_ptr_array_add(trimmer->glossaries, glossary);
    EACH (Defined, definition, glossary->definitions) {
        void *name = GSIZE_TO_POINTER(definition->hash);
        definition->is_reached = false;
        definition->namesake = g_hash_table_lookup(trimmer->unreached, name);
        g_hash_table_insert(trimmer->unreached, name, definition);
    }
}

static void *prefix_of(const char *name)
{
    uint32_t prefix = 0;
    memcpy(&prefix, name, PREFIX);
    return GUINT_TO_POINTER(prefix);
}

static void add_paste(Trimmer *trimmer, char *glob)
{
    if (strcspn(glob, "*") < PREFIX)
        return;
    GPtrArray *globs = g_hash_table_lookup(trimmer->pastes, prefix_of(glob));
    if (!globs)
        g_hash_table_insert(trimmer->pastes, prefix_of(glob), globs = g_ptr_array_new());
    g_ptr_array_add(globs, glob);
}

/* Marks all that the words lead to. Returns whether a function is among what is new. */
static bool reach(Trimmer *trimmer, const GArray *start)
{
    bool found_function = false;
    g_autoptr(GPtrArray) lists = g_ptr_array_new();
    g_ptr_array_add(lists, (void *)start);
    EACH (const GArray, words, lists) {
        for (unsigned i = 0; i < words->len; i++) {
            void *named = NULL;
            g_hash_table_steal_extended(trimmer->unreached,
                                        GSIZE_TO_POINTER(g_array_index(words, Digest, i)), NULL,
                                        &named);
            for (Defined *definition = named; definition; definition = definition->namesake) {
                definition->is_reached = true;
                found_function |= definition->end > 0;
                g_ptr_array_add(lists, definition->words);
                for (const GSList *paste = definition->pastes; paste; paste = paste->next)
                    add_paste(trimmer, paste->data);
            }
        }
    }
    return found_function;
}

static bool is_pasted(const Trimmer *trimmer, Span name)
{
    const GPtrArray *globs =
        name.length < PREFIX ? NULL : g_hash_table_lookup(trimmer->pastes, prefix_of(name.start));
    if (!globs)
        return false;
    g_autofree char *text = g_strndup(name.start, name.length);
    EACH (const char, glob, globs)
        if (fnmatch(glob, text, 0) == 0)
            return true;
    return false;
}

static void reach_pasted(Trimmer *trimmer)
{
    g_autoptr(GArray) words = g_array_new(false, false, sizeof(Digest));
    EACH (const Glossary, glossary, trimmer->glossaries)
        EACH (const Defined, definition, glossary->definitions)
            if (!definition->is_reached && is_pasted(trimmer, definition->name))
                g_array_append_val(words, definition->hash);
    g_hash_table_remove_all(trimmer->pastes);
    reach(trimmer, words);
}

static char *blank_unreached(const Glossary *glossary)
{
    char *text = NULL;
    EACH (const Defined, definition, glossary->definitions) {
        if (definition->is_reached || !definition->end)
            continue;
        if (!text)
            text = g_memdup2(glossary->text, glossary->size);
        for (char *at = text + definition->start; at < text + definition->end; at++)
            if (*at != '\n' && *at != '\r')
                *at = ' ';
    }
    return text;
}

static void unsaved_file_clear(void *pointer)
{
    g_free((char *)((struct CXUnsavedFile *)pointer)->Contents);
}

static GArray *trimmed_files(const Trimmer *trimmer)
{
    GArray *files = g_array_new(false, false, sizeof(struct CXUnsavedFile));
    g_array_set_clear_func(files, unsaved_file_clear);
    EACH (const Glossary, glossary, trimmer->glossaries) {
        struct CXUnsavedFile file = {glossary->path, blank_unreached(glossary), glossary->size};
        if (file.Contents)
            g_array_append_val(files, file);
    }
    return files;
}

GArray *trim_begin(Trimmer *trimmer, const Files *disk, const GPtrArray *sources)
{
    g_ptr_array_set_size(trimmer->glossaries, 0);
    g_hash_table_remove_all(trimmer->pastes);
    g_hash_table_remove_all(trimmer->unreached);
    EACH (const char, path, sources)
        add_glossary(trimmer, trimmer_read(trimmer, disk, path));
    EACH (const Glossary, glossary, trimmer->glossaries)
        reach(trimmer, glossary->other_words);
    while (g_hash_table_size(trimmer->pastes))
        reach_pasted(trimmer);
    return trimmed_files(trimmer);
}

static void add_word(GArray *words, const char *start, const char *ends)
{
    Digest word = word_hash((Span){start, strcspn(start, ends)});
    g_array_append_val(words, word);
}

GArray *trim_less(Trimmer *trimmer, const IrBuilder *unit)
{
    g_autoptr(GArray) words = g_array_new(false, false, sizeof(Digest));
    for (unsigned i = 0; i < unit->symbols->len; i++)
        add_word(words, ir_built_string(unit, g_array_index(unit->symbols, IrSymbol, i).name), "");
    for (unsigned i = 0; i < unit->problems->len; i++) {
        const char *quote = strchr(
            ir_built_string(unit, g_array_index(unit->problems, IrProblem, i).message), '\'');
        if (quote)
            add_word(words, quote + 1, "'");
    }
    return reach(trimmer, words) ? trimmed_files(trimmer) : NULL;
}
