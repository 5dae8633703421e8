/* Shared by parser.c, which decides how each file is parsed, and request.c, which has it done. */
#pragma once

#include "load/parser.h"
#include "load/pool.h"

#include <jansson.h>

/* The files that have the same flags. */
typedef struct {
    const Command *example;
    unsigned size, wanted;
    Parsed *prelude;
    const char *prelude_source, *precompiled;
    Digest interface;    /* of the prelude, with the flags that it was parsed with */
    GHashTable *headers; /* the prelude's paths */
    GPtrArray *sources;  /* and those of them that the index has */
    GHashTable *heeded;  /* macro -> whether they mention it */
} Group;

struct Parser {
    const Build *build;
    Index *index;
    Cache *cache;
    const ParserOptions *options;
    Pool *pool;
    GHashTable *groups;     /* Digest -> Group */
    Group *largest;         /* of the kernel itself: modules do not see all of its headers */
    GPtrArray *precompiled; /* the groups that have a prelude */
    GHashTable *inputs;
    GPtrArray *owned;   /* Parsed */
    GPtrArray *fillers; /* Task: for the workers that would be idle while a prelude is made */

    json_t *stand_ins;
};

typedef struct {
    Job job;
    Parsed *parsed;
    Group *group;
    Digest key;
    const char *source, *output, *precompiled;
    bool is_trimmed; /* the functions of headers that it does not use are left out */
} Task;

void list_stand_ins(Parser *parser);
/* Gives each its unit or its failure, from the cache or through the workers. */
void run_tasks(Parser *parser, const GPtrArray *tasks);
