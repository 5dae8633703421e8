#include "solve/task_cache.h"

#include "bind/contexts.h"
#include "program/signature.h"
#include "solve/replay.h"

/* Older records are kept up to this size, since edits are often undone. */
enum { MAX_UNUSED_BYTES = 8 << 20 };

typedef struct {
    Digest task, signature;
    uint32_t size, input_count; /* the size is a multiple of eight */
    Input inputs[];             /* and then what the task gave */
} Record;

struct TaskCache {
    const Analysis *analysis;
    Digest key;
    GMappedFile *file;
    GPtrArray *stored, *fresh; /* Record */
    GHashTable *by_task;       /* Digest -> GSList of Record */
    GHashTable *used;
    Digest *phases;
};

static Digest digest_phase(const Analysis *analysis, unsigned index)
{
    const Phase *phase = analysis->phases->pdata[index];
    Digest functions = 0;
    GHashTableIter each;
    if (phase->so_far)
        g_hash_table_iter_init(&each, phase->so_far);
    for (void *function; phase->so_far && g_hash_table_iter_next(&each, &function, NULL);)
        functions += ((const Entity *)function)->id;
    return digest_number(digest_number(analysis->premises, index), functions);
}

TaskCache *task_cache_open(const Analysis *analysis)
{
    TaskCache *cache = g_new(TaskCache, 1);
    Digest key = digest_number(cache_key(analysis->cache, "tasks"), analysis->model->digest);
    key = digest_number(
        digest_text(digest_text(key, analysis->build->tree), analysis->build->directory),
        analysis->options->map | analysis->program->environment.entering << 1);
    /* It decides what its files are called. */
    key = digest_text(key, analysis->build->module ? analysis->build->module : "");
    size_t size = 0;
    *cache = (TaskCache){analysis,
                         key,
                         cache_load(analysis->cache, key, &size),
                         g_ptr_array_new(),
                         g_ptr_array_new_with_free_func(g_free),
                         g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_slist_free),
                         g_hash_table_new(NULL, NULL),
                         g_new(Digest, analysis->phases->len)};
    for (size_t at = 0; cache->file && at < size;) {
        Record *record = (Record *)(g_mapped_file_get_contents(cache->file) + at);
        void *task = GSIZE_TO_POINTER(record->task), *others = NULL;
        g_hash_table_steal_extended(cache->by_task, task, NULL, &others);
        g_hash_table_insert(cache->by_task, task, g_slist_append(others, record));
        g_ptr_array_add(cache->stored, record);
        at += record->size;
    }
    for (unsigned i = 0; i < analysis->phases->len; i++)
        cache->phases[i] = digest_phase(analysis, i);
    return cache;
}

static void save(const TaskCache *cache)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    size_t unused = 0;
    EACH (const Record, record, cache->fresh)
        g_string_append_len(bytes, (const char *)record, record->size);
    EACH (const Record, record, cache->stored)
        if (g_hash_table_contains(cache->used, record) ||
            (unused += record->size) <= MAX_UNUSED_BYTES)
            g_string_append_len(bytes, (const char *)record, record->size);
    cache_save(cache->analysis->cache, cache->key, NULL, bytes);
}

void task_cache_close(TaskCache *cache)
{
    if (cache->fresh->len)
        save(cache);
    g_ptr_array_unref(cache->stored);
    g_ptr_array_unref(cache->fresh);
    g_hash_table_unref(cache->by_task);
    g_hash_table_unref(cache->used);
    g_clear_pointer(&cache->file, g_mapped_file_unref);
    g_free(cache->phases);
    g_free(cache);
}

static Digest task_key(const TaskCache *cache, const Task *task)
{
    unsigned phase = 0;
    g_ptr_array_find(cache->analysis->phases, task->phase, &phase);
    Digest key = digest_number(cache->phases[phase], task->function->id + task->callers);
    EACH (const NameSet, context, cache->analysis->model->contexts)
        if (context == task->doubted || serves_only(context, task->function))
            key = digest_text(key + (context == task->doubted), context->named.name);
    /* What no loaded code names cannot be noted as read. */
    EACH (const char, space, cache->analysis->model->kernel_spaces)
        key = digest_number(key, program_find(cache->analysis->program, "", space) != NULL);
    const Point *boot =
        task->phase->functions ? g_hash_table_lookup(task->phase->functions, task->function) : NULL;
    Where call = boot ? where_of(cache->analysis->program, *boot) : (Where){.file = ""};
    return digest_text(digest_number(key, (uint64_t)call.line << 32 | call.column), call.file);
}

/* Its signature must have been taken, which finds its last line. */
static bool is_to_be_explained(const Analysis *analysis, const Entity *entity)
{
    const CheckOptions *options = analysis->options;
    if (!options->explain_file || !entity->body)
        return false;
    Where start = program_where(analysis->program, entity, entity->body->position);
    return start.file == options->explain_file && start.line <= options->explain_line &&
           options->explain_line <= entity_last_line(entity);
}

static bool holds(const Analysis *analysis, const Record *record)
{
    /* The excuses are not recorded. */
    if (analysis->excuses)
        return false;
    Digest signature = 0;
    for (const Input *input = record->inputs; input < record->inputs + record->input_count;
         input++) {
        Entity *entity = program_entity(analysis->program, input->id);
        if (!entity)
            return false;
        signature = digest_number(signature, entity_signature(entity, input->kinds));
        /* An explanation is not recorded. */
        if (input->line && is_to_be_explained(analysis, entity))
            return false;
    }
    return signature == record->signature;
}

static Record *make_record(const Analysis *analysis, Digest key, Task *task)
{
    Program *program = analysis->program;
    Record header = {.task = key, .input_count = program->read->len};
    GString *bytes = g_string_new_len((const char *)&header, sizeof header);
    EACH (Entity, entity, program->read) {
        header.signature =
            digest_number(header.signature, entity_signature(entity, *kinds_read(entity)));
        bool has_lines = *kinds_read(entity) & READ_CODE && entity->body;
        Input input = {entity->id, *kinds_read(entity),
                       has_lines ? entity->body->position.line : 0};
        g_string_append_len(bytes, (const char *)&input, sizeof input);
    }
    task_write(analysis, task, bytes);
    while (bytes->len % sizeof(Digest))
        g_string_append_c(bytes, '\0');
    header.size = (uint32_t)bytes->len;
    return memcpy(g_string_free(bytes, false), &header, sizeof header);
}

void task_cache_run(TaskCache *cache, Task *task)
{
    const Analysis *analysis = cache->analysis;
    Digest key = task_key(cache, task);
    program_begin_task(analysis->program);
    for (const GSList *item = g_hash_table_lookup(cache->by_task, GSIZE_TO_POINTER(key)); item;
         item = item->next) {
        const Record *record = item->data;
        if (!holds(analysis, record))
            continue;
        g_hash_table_add(cache->used, item->data);
        task_replay(analysis, task, record->inputs, record->input_count,
                    (const char *)(record->inputs + record->input_count));
        return;
    }
    task_run(analysis, task);
    if (!analysis->options->explain_file)
        g_ptr_array_add(cache->fresh, make_record(analysis, key, task));
}
