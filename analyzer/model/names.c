#include "model/names.h"

#include "base/scan.h"

bool has_word(const char *text, const char *word)
{
    if (!text || !strstr(text, word))
        return false;
    for (Scanner scanner = scanner_new(text); scan_word(&scanner);)
        if (span_is(scanner.word, word))
            return true;
    return false;
}

bool compile_names(const GPtrArray *names, const char *before, const char *after, Written at,
                   Pattern **pattern, GError **error)
{
    g_autoptr(GString) all = g_string_new("(*F)");
    EACH (const char, name, names) {
        g_autoptr(GError) problem = NULL;
        g_autoptr(Pattern) alone = pattern_new(name, &problem);
        if (!alone)
            return fail_at(error, at, "%s", problem->message);
        g_string_append_printf(all, "|%s", name);
    }
    *pattern = pattern_new(intern_printf("%s(?:%s)%s", before, all->str, after), error);
    return *pattern != NULL;
}

static bool add_name(Model *model, const NameGroup *group, const char *text, bool is_function,
                     GError **error)
{
    if (!text_matches("\\A\\w+(\\|\\w+)*\\z", text))
        return fail_at(error, group->named.at, "'%s' is no name, nor several with | between them",
                       text);
    TreeName *name = ARENA_NEW(&model->pool.arena, TreeName, g_ptr_array_new(), is_function, group);
    g_ptr_array_add(model->pool.lists, name->spellings);
    g_ptr_array_add(model->tree_names, name);
    g_auto(GStrv) spellings = g_strsplit(text, "|", -1);
    for (char **spelling = spellings; *spelling; spelling++) {
        void *key = (void *)g_intern_string(*spelling), *others = NULL;
        g_ptr_array_add(name->spellings, key);
        g_hash_table_steal_extended(model->by_spelling, key, NULL, &others);
        g_hash_table_insert(model->by_spelling, key, g_slist_append(others, name));
    }
    return true;
}

static void add_spellings(const Model *model, GPtrArray *list)
{
    EACH (const TreeName, name, model->tree_names)
        if (name->spellings->len > 1 && g_ptr_array_find(list, name->spellings->pdata[0], NULL))
            EACH (const char, spelling, name->spellings)
                add_unique(list, spelling);
}

static void spell_out_lists(const Model *model)
{
    const GPtrArray *const sets[] = {model->contexts, model->operations, model->helpers,
                                     model->landmarks};
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++)
        EACH (const NameSet, set, sets[i])
            add_spellings(model, set->names);
    EACH (const Substitute, substitute, model->substitutes)
        add_spellings(model, substitute->names);
    EACH (const Substitute, stub, model->stubs)
        add_spellings(model, stub->names);
    EACH (const Rule, rule, model->rules)
        EACH (const Check, check, rule->checks)
            add_spellings(model, check->about);
    GPtrArray *const lists[] = {model->boot_ends, model->boot_sections, model->alias_macros,
                                model->machine_variables, model->kernel_spaces};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        add_spellings(model, lists[i]);
}

bool list_tree_names(Model *model, GError **error)
{
    model->by_spelling = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_slist_free);
    EACH (NameGroup, group, model->name_groups) {
        if (group->files->len &&
            !compile_names(group->files, "^", "$", group->named.at, &group->scope, error))
            return false;
        EACH (const char, text, group->functions)
            if (!add_name(model, group, text, true, error))
                return false;
        EACH (const char, text, group->words)
            if (!add_name(model, group, text, false, error))
                return false;
    }
    spell_out_lists(model);
    return true;
}

bool is_in_scope(const Model *model, const char *name, const char *file)
{
    const GSList *meanings = g_hash_table_lookup(model->by_spelling, name);
    for (const GSList *one = meanings; one; one = one->next) {
        Pattern *scope = ((const TreeName *)one->data)->group->scope;
        if (!scope || pattern_occurs_interned(scope, file))
            return true;
    }
    return !meanings;
}
