/* Gives the findings the text of the files that they name. */
#include "results/results.h"

typedef struct {
    SourceReader read;
    const void *context;
    GHashTable *texts; /* file -> interned text, or NULL if it cannot be read */
} Library;

static void add_source(const Library *library, Finding *finding, const char *file)
{
    if (!file || !*file)
        return;
    void *text = NULL;
    if (!g_hash_table_lookup_extended(library->texts, file, NULL, &text)) {
        g_autofree char *bytes = library->read(library->context, file);
        text = (void *)g_intern_string(bytes);
        g_hash_table_insert(library->texts, (void *)file, text);
    }
    if (text)
        g_hash_table_insert(finding->sources, (void *)file, text);
}

static void add_sources_of_notes(const Library *library, Finding *finding, const GArray *notes)
{
    for (unsigned i = 0; i < notes->len; i++)
        add_source(library, finding, g_array_index(notes, Note, i).where.file);
}

void results_read_sources(Results *results, SourceReader read, const void *context)
{
    g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
    Library library = {read, context, texts};
    EACH (Finding, finding, results->findings) {
        /* Its lines are those of an earlier state of the tree. */
        if (finding->standing == STANDING_FIXED)
            continue;
        add_source(&library, finding, finding->where.file);
        add_sources_of_notes(&library, finding, finding->trace);
        add_sources_of_notes(&library, finding, finding->macros);
        for (unsigned i = 0; i < finding->places->len; i++)
            add_source(&library, finding, g_array_index(finding->places, Where, i).file);
    }
}
