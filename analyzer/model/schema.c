#include "model/schema.h"

#include <yaml.h>

typedef struct {
    RecordPool *pool;
    const char *file;
    yaml_document_t document;
    GError **error;
} Reader;

bool fail_at(GError **error, Written at, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    return fail(error, "%s:%u: %s", at.file, at.line, message);
}

const char *written_at(Written at)
{
    return intern_printf("%s:%u", strrchr(at.file, '/') + 1, at.line);
}

void record_pool_clear(RecordPool *pool)
{
    g_clear_pointer(&pool->lists, g_ptr_array_unref);
    g_clear_pointer(&pool->places, g_hash_table_unref);
    arena_clear(&pool->arena);
}

void *schema_new_record(RecordPool *pool, const Schema *schema)
{
    if (!pool->lists) {
        pool->lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
        pool->places = g_hash_table_new(NULL, NULL);
    }
    char *record = arena_alloc(&pool->arena, schema->size);
    for (const SchemaKey *key = schema->keys; key->name; key++)
        if (key->type == VALUE_TEXTS || key->type == VALUE_RECORDS)
            g_ptr_array_add(pool->lists, *(GPtrArray **)(record + key->offset) = g_ptr_array_new());
    return record;
}

void *schema_copy_record(RecordPool *pool, const void *record, size_t size)
{
    char *copy = memcpy(arena_alloc(&pool->arena, size), record, size);
    for (size_t offset = 0; offset < size; offset += sizeof(void *)) {
        void *place = g_hash_table_lookup(pool->places, (const char *)record + offset);
        if (place)
            g_hash_table_insert(pool->places, copy + offset, place);
    }
    return copy;
}

Written schema_place(const RecordPool *pool, const char *const *member)
{
    return *(const Written *)g_hash_table_lookup(pool->places, member);
}

bool schema_pick(const RecordPool *pool, const char *const *member, const char *const *choices,
                 const char *key, unsigned *index, GError **error)
{
    if (!*member)
        return true;
    Written at = schema_place(pool, member);
    return choose_word(*member, choices, intern_printf("%s:%u: '%s'", at.file, at.line, key), index,
                       error);
}

static Written place_of(const Reader *reader, const yaml_node_t *node)
{
    return (Written){reader->file, (unsigned)node->start_mark.line + 1};
}

static const char *text_of(const yaml_node_t *node)
{
    if (node->type != YAML_SCALAR_NODE)
        return NULL;
    g_autofree char *text = g_strdup((const char *)node->data.scalar.value);
    return g_intern_string(g_strchomp(text));
}

static bool read_record(Reader *reader, const yaml_node_t *node, const Schema *schema,
                        char *record);

static bool read_item(Reader *reader, const yaml_node_t *node, const SchemaKey *key,
                      GPtrArray *list)
{
    if (key->type == VALUE_RECORDS) {
        g_ptr_array_add(list, schema_new_record(reader->pool, key->records));
        return read_record(reader, node, key->records, list->pdata[list->len - 1]);
    }
    const char *text = text_of(node);
    if (!text || !*text)
        return fail_at(reader->error, place_of(reader, node), "'%s' takes text or a list of texts",
                       key->name);
    g_ptr_array_add(list, (void *)text);
    return true;
}

static bool read_value(Reader *reader, const yaml_node_t *node, const SchemaKey *key, void *target)
{
    const char *text = text_of(node);
    Written at = place_of(reader, node);
    if (key->type == VALUE_TEXT) {
        *(const char **)target = text;
        g_hash_table_insert(reader->pool->places, target,
                            ARENA_NEW(&reader->pool->arena, Written, at.file, at.line));
        if (node->tag && node->tag[0] == '!')
            return fail_at(reader->error, at,
                           "YAML takes the '!' that starts '%s' as a tag; put the text in quotes",
                           key->name);
        return (text && *text) || fail_at(reader->error, at, "'%s' takes text", key->name);
    }
    if (key->type == VALUE_BOOLEAN) {
        *(bool *)target = text && !g_ascii_strcasecmp(text, "true");
        return *(bool *)target || (text && !g_ascii_strcasecmp(text, "false")) ||
               fail_at(reader->error, at, "'%s' takes true or false", key->name);
    }
    if (node->type != YAML_SEQUENCE_NODE)
        return read_item(reader, node, key, *(GPtrArray **)target);
    for (const yaml_node_item_t *item = node->data.sequence.items.start;
         item < node->data.sequence.items.top; item++)
        if (!read_item(reader, yaml_document_get_node(&reader->document, *item), key,
                       *(GPtrArray **)target))
            return false;
    return true;
}

static bool refuse_key(Reader *reader, const yaml_node_t *name, const Schema *schema)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const SchemaKey *key = schema->keys; key->name; key++)
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", key->name);
    return fail_at(reader->error, place_of(reader, name), "%s has no key '%s'; it has %s",
                   schema->what, text_of(name) ? text_of(name) : "", known->str);
}

static bool read_record(Reader *reader, const yaml_node_t *node, const Schema *schema, char *record)
{
    Written at = *(Written *)record = place_of(reader, node);
    if (node->type != YAML_MAPPING_NODE)
        return fail_at(reader->error, at, "expected %s: lines of 'key: value'", schema->what);
    uint64_t given = 0;
    for (const yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const yaml_node_t *name = yaml_document_get_node(&reader->document, pair->key);
        const SchemaKey *key = schema->keys;
        while (key->name && g_strcmp0(key->name, text_of(name)) != 0)
            key++;
        if (!key->name)
            return refuse_key(reader, name, schema);
        if (has_bit(given, (unsigned)(key - schema->keys)))
            return fail_at(reader->error, place_of(reader, name), "'%s' is given twice", key->name);
        given |= UINT64_C(1) << (key - schema->keys);
        if (!read_value(reader, yaml_document_get_node(&reader->document, pair->value), key,
                        record + key->offset))
            return false;
    }
    for (const SchemaKey *key = schema->keys; key->name; key++)
        if (key->required && !has_bit(given, (unsigned)(key - schema->keys)))
            return fail_at(reader->error, at, "%s needs the key '%s'", schema->what, key->name);
    return true;
}

static bool read_document(Reader *reader, const yaml_node_t *root, SchemaChooser *choose,
                          void *data)
{
    const yaml_node_pair_t *pair = root->data.mapping.pairs.start;
    for (; root->type == YAML_MAPPING_NODE && pair < root->data.mapping.pairs.top; pair++) {
        const char *key = text_of(yaml_document_get_node(&reader->document, pair->key));
        const char *value = text_of(yaml_document_get_node(&reader->document, pair->value));
        void *record = NULL;
        const Schema *schema = key && value ? choose(key, value, &record, data) : NULL;
        if (schema)
            return read_record(reader, root, schema, record);
    }
    return fail_at(reader->error, place_of(reader, root),
                   "expected a key 'rule: ID' or 'model: ARCH'");
}

/* libyaml's time grows with the square of the depth. */
static bool check_nesting(const char *path, const char *text, GError **error)
{
    enum { MAX_NESTING = 200 };
    unsigned depth = 0, line = 1;
    for (; *text && depth <= MAX_NESTING; text++) {
        depth += *text == '[' || *text == '{';
        depth -= depth && (*text == ']' || *text == '}');
        line += *text == '\n';
    }
    return depth <= MAX_NESTING || fail_at(error, (Written){path, line},
                                           "brackets are nested more than %d deep", MAX_NESTING);
}

bool schema_read(RecordPool *pool, const char *path, const char *text, SchemaChooser *choose,
                 void *data, GError **error)
{
    if (!check_nesting(path, text, error))
        return false;
    Reader reader = {.pool = pool, .file = g_intern_string(path), .error = error};
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, strlen(text));
    bool done = true, more = true;
    while (done && more) {
        if (!yaml_parser_load(&parser, &reader.document)) {
            done = fail_at(error, (Written){path, (unsigned)parser.problem_mark.line + 1},
                           "not valid YAML: %s", parser.problem);
            break;
        }
        const yaml_node_t *root = yaml_document_get_root_node(&reader.document);
        more = root != NULL;
        done = !root || read_document(&reader, root, choose, data);
        yaml_document_delete(&reader.document);
    }
    yaml_parser_delete(&parser);
    return done;
}
