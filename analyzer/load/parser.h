/* Turns compile commands into units, from the cache or through the workers. */
#pragma once

#include "ir/ir.h"
#include "load/index.h"

typedef struct {
    const char *worker;
    unsigned jobs;
    const char *target;
    GPtrArray *flags; /* for every file, before its own */
    const char
        *overlay; /* a folder of headers that go before the tree's, as do those in ../common */
    GPtrArray *prelude;  /* headers that most files include, to precompile */
    GPtrArray *harmless; /* macros that a file may define early and still share the prelude */
    GPtrArray *kinds, *marked;
    unsigned flag_kinds;
} ParserOptions;

typedef struct Parsed {
    const Command *command;
    const struct Parsed *prelude; /* where its inline functions are, if not in itself */
    bool is_prelude;
    IrUnit *ir; /* NULL after a failure */
    const char *failure;
} Parsed;

typedef struct Parser Parser;

Parser *parser_new(const Build *build, Index *index, Cache *cache, const ParserOptions *options);
void parser_free(Parser *parser);

/* The set of the paths on which all that was parsed depends. It owns them. */
GHashTable *parser_inputs(const Parser *parser);

/* Announces commands that parser_run() will get. If the next prelude is not in the cache, those
 * that cannot share one are parsed into the cache meanwhile. */
void parser_expect(Parser *parser, const GPtrArray *commands);

/* Appends to `results` a Parsed for each command, and before it one for a prelude that is new. */
void parser_run(Parser *parser, const GPtrArray *commands, GPtrArray *results);

/* Likewise for C text that is to be compiled like most of the kernel, after the prelude. If the
 * prelude has errors, it is the only result. */
void parser_run_text(Parser *parser, const char *text, GPtrArray *results);
