#include "load/index.h"

#include "base/arena.h"
#include "load/snapshot.h"

/* Writing the snapshot again costs as much as scanning so many bytes a few times. */
enum { WORTH_A_SNAPSHOT = 1 << 20 };

struct Index {
    const Build *build;
    Cache *cache;
    Files *files;
    Pattern *vocabulary;
    Summarizer *summarizer;
    GPtrArray *sources;
    GPtrArray *fresh;       /* the sources that the snapshot does not hold as they are now */
    GHashTable *by_path;    /* a path that does not exist maps to NULL */
    GHashTable *by_summary; /* of the snapshot */
    GHashTable *mentions;   /* word -> GArray of Mention */
    /* Where each #include <name> leads, for the commands that begin their search like `usual`. */
    const Command *usual;
    GHashTable *by_name;
    Snapshot snapshot;
    Digest key;
    size_t scanned;
    Arena arena;
};

char *index_read(const Index *index, const Source *source)
{
    char *text = files_read(index->files, source->path, NULL);
    return text ? text : g_strdup("");
}

bool source_may_mention(const Source *source, const char *word)
{
    return summary_may_mention(source->summary, word_hash((Span){word, strlen(word)}));
}

static Source *add_source(Index *index, const char *path, const Command *command);

static Source *search(Index *index, const char *name, const Command *command, unsigned first,
                      unsigned end)
{
    Source *found = NULL;
    for (unsigned i = first; !found && i < end; i++) {
        g_autofree char *path = g_strconcat(command->include_dirs->pdata[i], "/", name, NULL);
        found = add_source(index, strstr(name, "..") ? absolute_path(path, NULL) : path, command);
    }
    return found;
}

static Source *find_include(Index *index, const char *directive, const Source *includer,
                            const Command *command)
{
    const char *name = directive + 1;
    void *found = NULL;
    if (*directive == DIRECTIVE_LOCAL_INCLUDE) {
        g_autofree char *folder = g_path_get_dirname(includer->path);
        g_autofree char *path = g_canonicalize_filename(name, folder);
        found = add_source(index, path, command);
    }
    unsigned common = commands_search_alike(command, index->usual) ? command->common_dirs : 0;
    if (!found && common && !g_hash_table_lookup_extended(index->by_name, name, NULL, &found))
        g_hash_table_insert(index->by_name, (void *)name,
                            found = search(index, name, command, 0, common));
    return found ? found : search(index, name, command, common, command->include_dirs->len);
}

static const Summary *find_summary(Index *index, Source *source, Digest stamp)
{
    const Summary *kept = g_hash_table_lookup(index->snapshot.summaries, source->path);
    if (kept && kept->stamp == stamp) {
        g_hash_table_insert(index->by_summary, (void *)kept, source);
        return kept;
    }
    size_t size = 0;
    g_autofree char *text = files_read(index->files, source->path, &size);
    index->scanned += size;
    g_ptr_array_add(index->fresh, source);
    Summary *summary = summarize(index->summarizer, source->path, stamp, text ? text : "");
    /* What cannot be scanned, such as UTF-16, is left to the parser to read or refuse. */
    summary->selected |= !text || strlen(text) != size;
    return summary;
}

static Source *add_source(Index *index, const char *path, const Command *command)
{
    void *known = NULL;
    if (g_hash_table_lookup_extended(index->by_path, path, NULL, &known))
        return known;
    char *key = arena_text(&index->arena, path);
    Digest stamp = may_read(index->build, command, path) ? files_stamp(index->files, path) : 0;
    Source *source =
        stamp ? ARENA_NEW(&index->arena, Source, .path = key,
                          .is_header = !g_str_has_suffix(path, ".c"), .commands = g_ptr_array_new())
              : NULL;
    g_hash_table_insert(index->by_path, key, source);
    if (!source)
        return NULL;
    g_ptr_array_add(index->sources, source);
    source->summary = find_summary(index, source, stamp);
    EACH_DIRECTIVE(directive, source->summary)
    {
        Source *included =
            *directive == DIRECTIVE_MACRO ? NULL : find_include(index, directive, source, command);
        if (included && !included->is_header)
            add_unique(included->commands, command);
    }
    return source;
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp((*(Source *const *)a)->path, (*(Source *const *)b)->path);
}

Index *index_new(const Build *build, Cache *cache, Pattern *vocabulary)
{
    Index *index = g_new(Index, 1);
    *index =
        (Index){.build = build,
                .cache = cache,
                .files = cache_files(cache),
                .vocabulary = vocabulary,
                .summarizer = summarizer_new(vocabulary),
                .sources = g_ptr_array_new(),
                .fresh = g_ptr_array_new(),
                .by_path = g_hash_table_new(hash_path, g_str_equal),
                .by_summary = g_hash_table_new(NULL, NULL),
                .mentions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                .usual = build->commands->pdata[build->commands->len / 2],
                .by_name = g_hash_table_new(hash_path, g_str_equal),
                .key = cache_key(cache, "index")};
    index->key = digest_text(digest_text(digest_text(index->key, build->tree), build->directory),
                             pattern_text(vocabulary));
    index->snapshot = snapshot_open(cache, index->key);
    EACH (const Command, command, build->commands) {
        Source *source = add_source(index, command->source, command);
        if (source)
            add_unique(source->commands, command);
    }
    g_ptr_array_sort(index->sources, compare_paths);
    g_ptr_array_sort(index->fresh, compare_paths);
    return index;
}

void index_add_headers(Index *index, const GPtrArray *names)
{
    EACH (const char, name, names)
        search(index, name, index->usual, 0, index->usual->common_dirs);
    g_ptr_array_sort(index->sources, compare_paths);
    g_ptr_array_sort(index->fresh, compare_paths);
}

void index_free(Index *index)
{
    bool save = index->scanned >= WORTH_A_SNAPSHOT || !index->snapshot.file;
    EACH (const Source, source, index->fresh)
        save = save && !cache_saw_change(index->cache, source->path);
    if (save)
        snapshot_save(index->cache, index->key, index->sources, index->mentions);
    EACH (const Source, source, index->sources)
        g_ptr_array_unref(source->commands);
    EACH (const Source, source, index->fresh)
        g_free((void *)source->summary);
    g_ptr_array_unref(index->sources);
    g_ptr_array_unref(index->fresh);
    GHashTable *const tables[] = {index->by_path, index->by_summary, index->mentions,
                                  index->by_name};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    snapshot_close(&index->snapshot);
    arena_clear(&index->arena);
    g_free(index->summarizer);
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

GPtrArray *index_included(Index *index, const Command *command, GHashTable *known)
{
    GPtrArray *paths = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const Source *start = index_source(index, command->source);
    if (start && g_hash_table_add(seen, (void *)start))
        g_ptr_array_add(paths, (void *)start->path);
    EACH (const char, path, paths) {
        const Source *source = index_source(index, path);
        EACH_DIRECTIVE(directive, source->summary)
        {
            Source *included = *directive == DIRECTIVE_MACRO
                                   ? NULL
                                   : find_include(index, directive, source, command);
            if (included && g_hash_table_add(seen, included) &&
                !(known && g_hash_table_contains(known, included->path)))
                g_ptr_array_add(paths, (void *)included->path);
        }
    }
    return paths;
}

void index_early_macros(Index *index, const Command *command, GPtrArray *macros)
{
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    g_ptr_array_add(sources, (void *)index_source(index, command->source));
    EACH (const Source, source, sources) {
        EACH_DIRECTIVE(directive, source->summary)
        {
            const Source *included = *directive == DIRECTIVE_LOCAL_INCLUDE
                                         ? find_include(index, directive, source, command)
                                         : NULL;
            if (included)
                add_unique(sources, included);
            if (*directive == DIRECTIVE_MACRO)
                g_ptr_array_add(macros, (void *)(directive + 1));
        }
    }
}

static const char *intern_if_any(Span span)
{
    return span.start ? span_intern(span) : NULL;
}

static void find_mentions(Index *index, const Source *source, const char *word, GArray *mentions)
{
    g_autofree char *text = index_read(index, source);
    index->scanned += strlen(text);
    const char *counted = text, *final = NULL;
    for (const char *found = text; (found = strstr(found, word)); found++)
        final = found;
    size_t length = strlen(word);
    Mention last = {.line = 1};
    Span macro = {0}, function = {0};
    /* A function's name is reported late, when its body opens. */
    for (Scanner scanner = scanner_new(final ? text : "");
         scan_word(&scanner) && (scanner.word.start <= final || !scanner.braces);) {
        if (scanner.role >= WORD_INCLUDE || scanner.word.length != length ||
            !span_is(scanner.word, word) ||
            (last.source && last.role == scanner.role && macro.start == scanner.macro.start &&
             function.start == scanner.function.start))
            continue;
        macro = scanner.macro;
        function = scanner.function;
        last = (Mention){source, scanner.role, intern_if_any(macro), intern_if_any(function),
                         last.line};
        for (; counted < scanner.word.start; counted++)
            last.line += *counted == '\n';
        g_array_append_val(mentions, last);
    }
}

static int compare_mentions(const void *a, const void *b)
{
    return compare_paths(&((const Mention *)a)->source, &((const Mention *)b)->source);
}

const GArray *index_mentions(Index *index, const char *word)
{
    word = g_intern_string(word);
    GArray *mentions = g_hash_table_lookup(index->mentions, word);
    if (mentions)
        return mentions;
    mentions = g_array_new(false, false, sizeof(Mention));
    const GPtrArray *unseen = snapshot_mentions(&index->snapshot, word, index->by_summary, mentions)
                                  ? index->fresh
                                  : index->sources;
    unsigned kept = mentions->len;
    Digest hash = word_hash((Span){word, strlen(word)});
    EACH (const Source, source, unseen)
        if (summary_may_mention(source->summary, hash))
            find_mentions(index, source, word, mentions);
    if (kept && mentions->len > kept)
        g_array_sort(mentions, compare_mentions);
    g_hash_table_insert(index->mentions, (void *)word, mentions);
    return mentions;
}

bool index_any_mentions(Index *index, const GPtrArray *sources, const char *word)
{
    g_autoptr(GArray) mentions = g_array_new(false, false, sizeof(Mention));
    Digest hash = word_hash((Span){word, strlen(word)});
    EACH (const Source, source, sources)
        if (!mentions->len && summary_may_mention(source->summary, hash))
            find_mentions(index, source, word, mentions);
    return mentions->len > 0;
}

Mention index_first_mention(Index *index, const char *word, bool defined,
                            bool (*accepts)(const Source *source, const void *data),
                            const void *data)
{
    g_autoptr(GArray) mentions = g_array_new(false, false, sizeof(Mention));
    Digest hash = word_hash((Span){word, strlen(word)});
    EACH (const Source, source, index->sources) {
        if (!summary_may_mention(source->summary, hash) || !accepts(source, data))
            continue;
        find_mentions(index, source, word, g_array_set_size(mentions, 0));
        for (unsigned i = 0; i < mentions->len; i++)
            if (!defined || g_array_index(mentions, Mention, i).role == WORD_FUNCTION)
                return g_array_index(mentions, Mention, i);
    }
    /* That there is none depends on every source. */
    index_mentions(index, word);
    return (Mention){0};
}

void index_list_questions(const Index *index, GPtrArray *words)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, index->mentions);
    for (void *word; g_hash_table_iter_next(&each, &word, NULL);)
        g_ptr_array_add(words, word);
}

static Digest digest_source(Digest digest, const Source *source)
{
    digest = digest_text(digest, source->path);
    EACH (const Command, command, source->commands)
        digest = digest_text(digest, command->source);
    return digest;
}

Digest index_answers(Index *index, const GPtrArray *words)
{
    Digest digest = 0;
    EACH (const Source, source, index->sources)
        if (source->summary->selected)
            digest = digest_number(digest_source(digest, source),
                                   files_stamp(index->files, source->path));
    EACH (const char, word, words) {
        const GArray *mentions = index_mentions(index, word);
        digest = digest_text(digest, word);
        for (unsigned i = 0; i < mentions->len; i++) {
            const Mention *mention = &g_array_index(mentions, Mention, i);
            digest = digest_number(digest_source(digest, mention->source), mention->role);
            digest = digest_text(digest_text(digest, mention->macro ? mention->macro : ""),
                                 mention->function ? mention->function : "");
            /* Only of a definition is the text read or the line shown. */
            if (mention->role == WORD_DEFINE)
                digest = digest_number(digest, mention->source->summary->stamp);
        }
    }
    return digest;
}

void index_selected_functions(Index *index, const Source *source, GPtrArray *names)
{
    g_autofree char *text = index_read(index, source);
    for (Scanner scanner = scanner_new(text); scan_word(&scanner);)
        if (scanner.function.start &&
            pattern_next(index->vocabulary, scanner.word.start, scanner.word.length, &(Match){0}))
            add_unique(names, span_intern(scanner.function));
}
