#include "load/index.h"

enum { FILTER_PROBES = 3, MAX_MACRO_DEPTH = 6 };

struct Index {
    Files *files;
    Pattern *vocabulary;
    GPtrArray *sources;
    GHashTable *by_path;  /* a path that does not exist maps to NULL */
    GHashTable *mentions; /* word -> GArray of Mention */
};

static char *source_text(const Index *index, const Source *source)
{
    char *text = files_read(index->files, source->path, NULL);
    return text ? text : g_strdup("");
}

static size_t filter_bit(const Source *source, Digest hash, unsigned probe)
{
    return (size_t)(((uint32_t)(hash >> (probe * 16)) * (uint64_t)source->filter_bits) >> 32);
}

static bool filter_holds(const Source *source, Digest hash)
{
    for (unsigned probe = 0; probe < FILTER_PROBES; probe++) {
        size_t bit = filter_bit(source, hash, probe);
        if (!has_bit(source->filter[bit / 8], bit % 8))
            return false;
    }
    return true;
}

bool source_may_mention(const Source *source, const char *word)
{
    return filter_holds(source, digest_bytes(0, word, strlen(word)));
}

static void filter_add(Source *source, Span word)
{
    Digest hash = digest_bytes(0, word.start, word.length);
    for (unsigned probe = 0; probe < FILTER_PROBES; probe++) {
        size_t bit = filter_bit(source, hash, probe);
        source->filter[bit / 8] |= (uint8_t)(1U << bit % 8);
    }
}

static Source *add_source(Index *index, const char *path, const Command *command);

static Source *find_include(Index *index, const Scanner *scanner, const char *includer,
                            const Command *command)
{
    g_autofree char *name = g_strndup(scanner->word.start, scanner->word.length);
    Source *found = NULL;
    if (scanner->role == WORD_LOCAL_INCLUDE) {
        g_autofree char *folder = g_path_get_dirname(includer);
        g_autofree char *path = g_canonicalize_filename(name, folder);
        found = add_source(index, path, command);
    }
    for (unsigned i = 0; !found && i < command->include_dirs->len; i++) {
        g_autofree char *path = g_strconcat(command->include_dirs->pdata[i], "/", name, NULL);
        found = add_source(index, path, command);
    }
    return found;
}

static void scan_source(Index *index, Source *source, const Command *command)
{
    g_autofree char *text = source_text(index, source);
    size_t size = strlen(text);
    source->filter_bits = MAX(size / 2, 512);
    source->filter = g_malloc0(source->filter_bits / 8 + 1);
    bool may_be_selected = pattern_next(index->vocabulary, text, size, &(Match){0});
    g_autoptr(GArray) macros = g_array_new(false, false, sizeof(Span));
    for (Scanner scanner = scanner_new(text); scan_word(&scanner);) {
        if (scanner.role < WORD_INCLUDE) {
            filter_add(source, scanner.word);
            if (may_be_selected && !source->selected)
                source->selected = pattern_next(index->vocabulary, scanner.word.start,
                                                scanner.word.length, &(Match){0});
            if (scanner.role >= WORD_DEFINE)
                g_array_append_val(macros, scanner.word);
            continue;
        }
        for (unsigned i = 0; i < macros->len; i++)
            g_ptr_array_add(source->early_macros,
                            (void *)span_intern(g_array_index(macros, Span, i)));
        g_array_set_size(macros, 0);
        Source *included = find_include(index, &scanner, source->path, command);
        if (included && !included->is_header)
            add_unique(included->commands, command);
        if (included && included != source && scanner.role == WORD_LOCAL_INCLUDE)
            EACH (const char, macro, included->early_macros)
                add_unique(source->early_macros, macro);
    }
}

static Source *add_source(Index *index, const char *path, const Command *command)
{
    void *known = NULL;
    if (g_hash_table_lookup_extended(index->by_path, path, NULL, &known))
        return known;
    char *key = g_strdup(path);
    const char *actual = files_actual(index->files, path);
    Source *source = actual && is_file(actual) ? g_new(Source, 1) : NULL;
    g_hash_table_insert(index->by_path, key, source);
    if (source) {
        *source = (Source){.path = key,
                           .is_header = !g_str_has_suffix(path, ".c"),
                           .commands = g_ptr_array_new(),
                           .early_macros = g_ptr_array_new()};
        g_ptr_array_add(index->sources, source);
        scan_source(index, source, command);
    }
    return source;
}

static void source_free(void *pointer)
{
    Source *source = pointer;
    g_ptr_array_unref(source->commands);
    g_ptr_array_unref(source->early_macros);
    g_free(source->filter);
    g_free(source);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp((*(Source *const *)a)->path, (*(Source *const *)b)->path);
}

Index *index_new(const Build *build, Files *files, Pattern *vocabulary)
{
    Index *index = g_new(Index, 1);
    *index = (Index){files, vocabulary, g_ptr_array_new_with_free_func(source_free),
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    EACH (const Command, command, build->commands) {
        Source *source = add_source(index, command->source, command);
        if (source)
            add_unique(source->commands, command);
    }
    g_ptr_array_sort(index->sources, compare_paths);
    return index;
}

void index_free(Index *index)
{
    g_ptr_array_unref(index->sources);
    g_hash_table_unref(index->by_path);
    g_hash_table_unref(index->mentions);
    g_free(index);
}

const GPtrArray *index_sources(const Index *index)
{
    return index->sources;
}

const Source *index_source(const Index *index, const char *path)
{
    return g_hash_table_lookup(index->by_path, path);
}

static const char *intern_if_any(Span span)
{
    return span.start ? span_intern(span) : NULL;
}

static void find_mentions(const Index *index, const Source *source, const char *word,
                          GArray *mentions)
{
    g_autofree char *text = source_text(index, source);
    const char *counted = text;
    Mention last = {.line = 1};
    Scanner scanner = scanner_new(strstr(text, word) ? text : "");
    while (scan_word(&scanner)) {
        if (scanner.role >= WORD_INCLUDE || !span_is(scanner.word, word))
            continue;
        Mention mention = {source, scanner.role, intern_if_any(scanner.macro),
                           intern_if_any(scanner.function), last.line};
        if (last.source && last.role == mention.role && last.macro == mention.macro &&
            last.function == mention.function)
            continue;
        for (; counted < scanner.word.start; counted++)
            mention.line += *counted == '\n';
        g_array_append_val(mentions, mention);
        last = mention;
    }
}

const GArray *index_mentions(Index *index, const char *word)
{
    word = g_intern_string(word);
    GArray *mentions = g_hash_table_lookup(index->mentions, word);
    if (mentions)
        return mentions;
    mentions = g_array_new(false, false, sizeof(Mention));
    Digest hash = digest_bytes(0, word, strlen(word));
    EACH (const Source, source, index->sources)
        if (filter_holds(source, hash))
            find_mentions(index, source, word, mentions);
    g_hash_table_insert(index->mentions, (void *)word, mentions);
    return mentions;
}

void index_selected_functions(const Index *index, const Source *source, GPtrArray *names)
{
    g_autofree char *text = source_text(index, source);
    for (Scanner scanner = scanner_new(text); scan_word(&scanner);)
        if (scanner.function.start &&
            pattern_next(index->vocabulary, scanner.word.start, scanner.word.length, &(Match){0}))
            add_unique(names, span_intern(scanner.function));
}

static const Mention *find_macro(Index *index, const char *name, Pattern *wanted, unsigned depth)
{
    const GArray *mentions = index_mentions(index, name);
    for (unsigned i = 0; i < mentions->len; i++) {
        const Mention *definition = &g_array_index(mentions, Mention, i);
        if (definition->role != WORD_DEFINE)
            continue;
        if (pattern_occurs(wanted, name))
            return definition;
        g_autofree char *text =
            depth < MAX_MACRO_DEPTH ? source_text(index, definition->source) : NULL;
        for (Scanner scanner = scanner_new(text ? text : ""); scan_word(&scanner);) {
            const Mention *found = NULL;
            if (scanner.role == WORD_USE && span_is(scanner.macro, name) &&
                scanner.word.length > 3 &&
                (found = find_macro(index, span_intern(scanner.word), wanted, depth + 1)))
                return found;
        }
        /* The architecture's headers sort first; later definitions are generic fall-backs. */
        break;
    }
    return NULL;
}

const Mention *index_find_macro(Index *index, const char *name, Pattern *wanted)
{
    return find_macro(index, name, wanted, 0);
}
