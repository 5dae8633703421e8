#include "model/model.h"

const void *model_find(const GPtrArray *list, const char *name)
{
    EACH (const Named, named, list)
        if (g_strcmp0(named->name, name) == 0)
            return named;
    return NULL;
}

bool in_one_folder(Written one, Written other)
{
    g_autofree char *first = g_path_get_dirname(one.file), *second = g_path_get_dirname(other.file);
    return g_str_equal(first, second);
}

const Rule *model_rule(const Model *model, const char *id)
{
    EACH (const Rule, rule, model->rules)
        if (!g_ascii_strcasecmp(rule->id, id))
            return rule;
    return NULL;
}

void model_free(Model *model)
{
    const GPtrArray *lists[] = {model->contexts, model->operations, model->landmarks,
                                model->helpers};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        EACH (NameSet, set, lists[i]) {
            g_clear_pointer(&set->pattern, pattern_free);
            g_clear_pointer(&set->file_pattern, pattern_free);
        }
    EACH (NameGroup, group, model->name_groups)
        g_clear_pointer(&group->scope, pattern_free);
    g_clear_pointer(&model->by_spelling, g_hash_table_unref);
    g_clear_pointer(&model->flag_rules, g_array_unref);
    g_clear_pointer(&model->vocabulary_pattern, pattern_free);
    g_clear_pointer(&model->filtered_pattern, pattern_free);
    g_clear_pointer(&model->assembly_pattern, pattern_free);
    RecordPool pool = model->pool; /* which holds the model itself */
    record_pool_clear(&pool);
}

const char *level_of(const Model *model, unsigned kind)
{
    return kind ? ((const TypeGroup *)model->kind_groups->pdata[kind - 1])->named.name : NULL;
}
