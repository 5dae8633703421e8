#include "kbuild/selection.h"

#include "kbuild/layout.h"

Selection *selection_new(const Build *build, GPtrArray *paths)
{
    Selection *selection = g_new(Selection, 1);
    *selection =
        (Selection){build, g_ptr_array_ref(paths), g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
    if (!g_ptr_array_find(paths, build->module, NULL))
        return selection;
    EACH (const Command, command, build->commands)
        if (!path_lies_in(command->source, build->module) && lies_in_module(build, command->source))
            add_unique(selection->beside, command->source);
    return selection;
}

void selection_free(Selection *selection)
{
    g_ptr_array_unref(selection->paths);
    g_ptr_array_unref(selection->beside);
    g_hash_table_unref(selection->answers);
    g_free(selection);
}

bool lies_in_selected(const Build *build, const char *path, const char *selected)
{
    return path_lies_in(path, selected) &&
           (!lies_in_module(build, selected) || lies_in_module(build, path));
}

static bool find(const Selection *selection, const char *file)
{
    const char *path = build_absolute(selection->build, file);
    EACH (const char, selected, selection->paths)
        if (lies_in_selected(selection->build, path, selected))
            return true;
    return g_ptr_array_find(selection->beside, path, NULL);
}

bool selection_has(const Selection *selection, const char *file)
{
    if (!selection)
        return true;
    void *answer = NULL;
    if (file && *file && !g_hash_table_lookup_extended(selection->answers, file, NULL, &answer))
        g_hash_table_insert(selection->answers, (void *)file,
                            answer = GINT_TO_POINTER(find(selection, file)));
    return answer != NULL;
}
