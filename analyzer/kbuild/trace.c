/* From the tracer's log to the inputs of a cached result. */
#include "kbuild/internal.h"

#include "tracer/tracer.h"

/* The tree counts for every program. What else a compiler reads or writes does not. */
static bool is_input(const Make *make, const char *path, bool by_make)
{
    if (path_lies_in(path, make->output) || path_lies_in(path, make->scratch))
        return false;
    return path_lies_in(path, make->source) ||
           (by_make && !path_lies_in(path, "/proc") && !path_lies_in(path, "/dev") &&
            !path_lies_in(path, "/sys"));
}

bool read_trace(const Make *make, const char *log, GPtrArray *inputs)
{
    g_autofree char *bytes = NULL;
    size_t size = 0;
    if (!g_file_get_contents(log, &bytes, &size, NULL))
        return false;
    g_autoptr(GHashTable) records = g_hash_table_new(hash_path, g_str_equal),
                          paths = g_hash_table_new(NULL, NULL);
    bool saw_make = false;
    for (const char *record = bytes; record + 2 < bytes + size; record = next_string(record)) {
        if (!g_hash_table_add(records, (void *)record))
            continue;
        const char *path = absolute_path(record + 2, "/");
        bool by_make = record[1] == TRACE_BY_MAKE;
        saw_make |= by_make && *record == TRACE_READ;
        /* The folders above the tree are only passed through. */
        if (!is_input(make, path, by_make) ||
            (*record == TRACE_LIST && !path_lies_in(path, make->source) &&
             path_lies_in(make->source, path)))
            continue;
        if (*record == TRACE_LIST)
            path = files_listing(path);
        else if (*record == TRACE_LOOK)
            path = files_presence(path);
        if (g_hash_table_add(paths, (void *)path))
            g_ptr_array_add(inputs, (void *)path);
    }
    return saw_make;
}
