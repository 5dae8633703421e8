/* What the index knows of one file. It holds no pointers, so it is used straight from the cache. */
#pragma once

#include "base/files.h"
#include "base/pattern.h"
#include "base/scan.h"

typedef struct {
    Digest stamp;
    uint32_t size; /* of all of it, a multiple of eight */
    uint32_t filter_start, filter_blocks;
    uint32_t selected; /* it has a word of the vocabulary */
    /* The path; the directives, each a DIRECTIVE_ and a name; an empty string; a Bloom filter of
     * its words. */
    char text[];
} Summary;

enum {
    DIRECTIVE_MACRO = 'M', /* is defined or undefined before a later #include */
    DIRECTIVE_INCLUDE = '<',
    DIRECTIVE_LOCAL_INCLUDE = '"',
};

typedef struct Summarizer Summarizer;

Summarizer *summarizer_new(Pattern *vocabulary);
Summary *summarize(Summarizer *summarizer, const char *path, Digest stamp, const char *text);

/* May wrongly say yes; never wrongly no. */
bool summary_may_mention(const Summary *summary, Digest word);

#define EACH_DIRECTIVE(directive, summary)                                                         \
    for (const char *(directive) = next_string((summary)->text); *(directive);                     \
         (directive) = next_string(directive))
