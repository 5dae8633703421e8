/* A makefile of kbuild as its logical lines, and what its lists say about when things are built. */
#pragma once

#include "config/tree.h"

typedef enum { MAKE_OTHER, MAKE_BLANK, MAKE_ASSIGNMENT, MAKE_CONDITIONAL } MakeKind;

/* Strings are interned. */
typedef struct {
    MakeKind kind;
    unsigned line;
    const char *written;          /* with its continuations */
    const char *text;             /* on one line, without the comment and with single spaces */
    const char *variable, *value; /* of an assignment */
    const char *within;           /* the conditionals above it that are open, one to a line */
    bool is_in_define;
} MakeLine;

/* MakeLine */
GPtrArray *read_makefile(const char *text);

/* When the object of a source, or a folder, is built. `variables` holds texts such as "BITS=32".
 * NULL if no list names the source. */
const char *source_condition(Tree *tree, const char *source, const GPtrArray *variables);
const char *folder_condition(Tree *tree, const char *folder, const GPtrArray *variables);
