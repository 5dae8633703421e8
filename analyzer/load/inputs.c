#include "load/inputs.h"

const char *missing_header(const IrUnit *ir, const IrProblem *problem)
{
    const char *message = ir_string(ir, problem->message),
               *end = strstr(message, "' file not found");
    return end && *message == '\'' ? intern_printf("%.*s", (int)(end - message - 1), message + 1)
                                   : NULL;
}

static void add_beside(GPtrArray *inputs, const char *file, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(file);
    g_ptr_array_add(inputs, g_build_filename(folder, name, NULL));
}

static void add_in_folders(GPtrArray *inputs, const GPtrArray *folders, unsigned count,
                           const char *name)
{
    for (unsigned i = 0; i < count; i++)
        g_ptr_array_add(inputs, g_strconcat(folders->pdata[i], "/", name, NULL));
}

GPtrArray *list_inputs(const IrUnit *ir, const Index *index, const GPtrArray *folders)
{
    GPtrArray *inputs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < ir->inputs_count; i++) {
        const char *path = ir_string(ir, ir->inputs[i]);
        if (!g_hash_table_add(seen, (void *)path))
            continue;
        g_ptr_array_add(inputs, g_strdup(path));
        for (unsigned found = 1; found < folders->len; found++) {
            size_t length = strlen(folders->pdata[found]);
            if (strncmp(path, folders->pdata[found], length) == 0 && path[length] == '/')
                add_in_folders(inputs, folders, found, path + length + 1);
        }
        g_autofree char *plain = g_canonicalize_filename(path, NULL);
        const Source *source = index ? index_source(index, plain) : NULL;
        if (!source)
            continue;
        EACH_DIRECTIVE(directive, source->summary)
        if (*directive == DIRECTIVE_LOCAL_INCLUDE)
            add_beside(inputs, path, directive + 1);
    }
    for (const IrProblem *problem = ir->problems; problem < ir->problems + ir->problems_count;
         problem++) {
        const char *name = missing_header(ir, problem);
        if (name) {
            add_in_folders(inputs, folders, folders->len, name);
            add_beside(inputs, ir_string(ir, problem->position.file), name);
        }
    }
    return inputs;
}
