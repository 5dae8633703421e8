/* Reads YAML into structures, by tables that describe them. Every error names file and line. */
#pragma once

#include "base/arena.h"

/* The start of every record. */
typedef struct {
    const char *file;
    unsigned line;
} Written;

typedef enum {
    VALUE_TEXT,    /* const char *, interned */
    VALUE_TEXTS,   /* GPtrArray of those; one may be given without a list */
    VALUE_BOOLEAN, /* bool */
    VALUE_RECORDS, /* GPtrArray of records */
} ValueType;

typedef struct Schema Schema;

typedef struct {
    const char *name;
    ValueType type;
    size_t offset;
    bool required;
    const Schema *records;
} SchemaKey;

struct Schema {
    const char *what;
    size_t size;
    const SchemaKey *keys; /* up to one without a name */
};

/* Owns what was read. */
typedef struct {
    Arena arena;
    GPtrArray *lists;
    GHashTable *places; /* the address of a text in a record -> Written */
} RecordPool;

void record_pool_clear(RecordPool *pool);
void *schema_new_record(RecordPool *pool, const Schema *schema);
/* The copy shares the lists, and its texts stand in the same places. */
void *schema_copy_record(RecordPool *pool, const void *record, size_t size);

/*
 * Reads each document of a file. For the key that says what it holds, `choose` gives the schema and
 * the record to fill. Lists are appended to.
 */
typedef const Schema *SchemaChooser(const char *key, const char *value, void **record, void *data);
bool schema_read(RecordPool *pool, const char *path, const char *text, SchemaChooser *choose,
                 void *data, GError **error);

/* Where the value of a record's text member stands. */
Written schema_place(const RecordPool *pool, const char *const *member);

/* Finds the value of a record's text member among the choices, which end with NULL. */
bool schema_pick(const RecordPool *pool, const char *const *member, const char *const *choices,
                 const char *key, unsigned *index, GError **error);

/* For messages: the file's name without its folder, and the line. */
const char *written_at(Written at);
bool fail_at(GError **error, Written at, const char *format, ...) G_GNUC_PRINTF(3, 4);
