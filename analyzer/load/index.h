/* Which sources and headers of a build mention which words, found without parsing. */
#pragma once

#include "base/pattern.h"
#include "kbuild/build.h"
#include "load/scan.h"

typedef struct {
    const char *path;
    bool is_header;
    bool selected;           /* it has a word of the model's vocabulary */
    GPtrArray *commands;     /* that compile a .c file, or one that includes it */
    GPtrArray *early_macros; /* defined before an #include, here or in a local header */
    uint8_t *filter;         /* a Bloom filter of its words */
    size_t filter_bits;
} Source;

typedef struct Index Index;

Index *index_new(const Build *build, Files *files, Pattern *vocabulary);
void index_free(Index *index);

const GPtrArray *index_sources(const Index *index);
const Source *index_source(const Index *index, const char *path);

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

/* Appends the functions in a file whose bodies have a word of the vocabulary. */
void index_selected_functions(const Index *index, const Source *source, GPtrArray *names);

/* Where the macro, or the first one that it expands through, has a name that matches. */
const Mention *index_find_macro(Index *index, const char *name, Pattern *wanted);
