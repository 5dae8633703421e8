/* Which sources and headers of a build mention which words, found without parsing. */
#pragma once

#include "kbuild/build.h"
#include "load/summary.h"

typedef struct {
    const char *path;
    bool is_header;

    GPtrArray *commands; /* that compile a .c file, or one that includes it */
    const Summary *summary;
} Source;

typedef struct Index Index;

Index *index_new(const Build *build, Cache *cache, Pattern *vocabulary);
/* Takes in headers that no source need include. For a new index. */
void index_add_headers(Index *index, const GPtrArray *names);
void index_free(Index *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Index, index_free)

const GPtrArray *index_sources(const Index *index);
const Source *index_source(const Index *index, const char *path);

char *index_read(const Index *index, const Source *source);

/* May wrongly say yes; never wrongly no. */
bool source_may_mention(const Source *source, const char *word);

/* One place where a word stands. The names are interned, or NULL. */
typedef struct {
    const Source *source;
    WordRole role;
    const char *macro, *function;
    unsigned line;
} Mention;

/* The first mention for each role and enclosing definition. The index owns the array. */
const GArray *index_mentions(Index *index, const char *word);

/* Whether the word stands in one of these sources. That is no question: the caller answers for
 * them. */
bool index_any_mentions(Index *index, const GPtrArray *sources, const char *word);

/* The first mention in a source that `accepts` takes; with `defined`, the first that defines a
 * function. It has no source if there is none. The caller answers for the source that is found. */
Mention index_first_mention(Index *index, const char *word, bool defined,
                            bool (*accepts)(const Source *source, const void *data),
                            const void *data);

/* Appends the words whose mentions were asked for. */
void index_list_questions(const Index *index, GPtrArray *words);
/* Changes if the selected files do, or anything that is told about these words. */
Digest index_answers(Index *index, const GPtrArray *words);

/* The paths of the command's source and of all that it may include, whatever the #if around it,
 * except through the `known` ones. */
GPtrArray *index_included(Index *index, const Command *command, GHashTable *known);

/* Appends the macros that the file or its local headers define before an #include. */
void index_early_macros(Index *index, const Command *command, GPtrArray *macros);

/* Appends the functions in a file whose bodies have a word of the vocabulary. */
void index_selected_functions(Index *index, const Source *source, GPtrArray *names);
