/* A quick pass over C text that knows comments, directives and braces, and nothing else. */
#pragma once

#include "base/files.h"

typedef enum {
    WORD_USE,      /* any other identifier */
    WORD_MEMBER,   /* after . or -> */
    WORD_FUNCTION, /* the name of a function, reported when its body opens */
    WORD_DEFINE,
    WORD_UNDEF,
    WORD_INCLUDE,       /* the path in <> */
    WORD_LOCAL_INCLUDE, /* the path in "" */
} WordRole;

typedef struct {
    const char *start;
    size_t length;
} Span;

typedef struct {
    Span word;
    WordRole role;
    Span macro, function; /* the definition that the word stands in, if any */

    const char *terminator; /* the latest ; or } at file scope */

    const char *at, *text;
    Span candidate, parameters;
    unsigned braces, parentheses;
    bool in_directive;
} Scanner;

/* The text must end in a NUL. */
Scanner scanner_new(const char *text);
bool scan_word(Scanner *scanner);

const char *span_intern(Span span);
Digest word_hash(Span word);

static inline bool span_is(Span span, const char *name)
{
    return span.start && span.length == strlen(name) && memcmp(span.start, name, span.length) == 0;
}
