#include "model/read.h"

#include "base/replacement.h"
#include "model/checks.h"
#include "model/formula.h"
#include "model/keys.h"
#include "model/levels.h"
#include "model/names.h"

typedef struct {
    Model *model;
    const char *arch;
    GPtrArray *others;  /* the models of other architectures */
    GPtrArray *sharers; /* the names in documents that add to several models */
} Loading;

static Model *find_arch(const GPtrArray *models, const char *arch)
{
    EACH (Model, model, models)
        if (!g_ascii_strcasecmp(model->arch, arch))
            return model;
    return NULL;
}

/* "model: a, b" adds to both. */
static Model *shared_part(Loading *loading, const char *list)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    bool is_ours = false;
    for (char **name = names; *name; name++) {
        is_ours |= !g_ascii_strcasecmp(g_strstrip(*name), loading->arch);
        g_ptr_array_add(loading->sharers, (void *)g_intern_string(*name));
    }
    return is_ours ? loading->model : schema_new_record(&loading->model->pool, &MODEL_SCHEMA);
}

static const Schema *choose_schema(const char *key, const char *value, void **record, void *data)
{
    Loading *loading = data;
    if (g_str_equal(key, "rule")) {
        g_ptr_array_add(loading->model->rules,
                        *record = schema_new_record(&loading->model->pool, &RULE_SCHEMA));
        return &RULE_SCHEMA;
    }
    if (g_str_equal(key, "compiler")) {
        *record = loading->model;
        return &COMPILER_SCHEMA;
    }
    if (!g_str_equal(key, "model"))
        return NULL;
    if (strchr(value, ','))
        *record = shared_part(loading, value);
    else if (g_ascii_strcasecmp(value, loading->arch))
        *record = find_arch(loading->others, value);
    else
        *record = loading->model;
    if (!*record)
        g_ptr_array_add(loading->others,
                        *record = schema_new_record(&loading->model->pool, &MODEL_SCHEMA));
    return &MODEL_SCHEMA;
}

static bool list_yaml_files(const char *folder, GPtrArray *paths, GError **error)
{
    g_autoptr(GDir) files = g_dir_open(folder, 0, error);
    for (const char *name; files && (name = g_dir_read_name(files));)
        if (text_matches("(?i-m)^[^.].*\\.ya?ml$", name))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    return files != NULL;
}

static int compare_file_names(const void *a, const void *b)
{
    const char *first = *(char *const *)a, *second = *(char *const *)b;
    int order = strcmp(strrchr(first, '/'), strrchr(second, '/'));
    return order ? order : strcmp(first, second);
}

static bool read_files(Loading *loading, const char *folder, GPtrArray *paths, GError **error)
{
    g_ptr_array_sort(paths, compare_file_names);
    EACH (const char, path, paths) {
        g_autofree char *text = read_text(path, error);
        if (!text || !schema_read(&loading->model->pool, path, text, choose_schema, loading, error))
            return false;
        loading->model->digest = digest_text(digest_text(loading->model->digest, path), text);
    }
    return paths->len || fail(error, "%s holds no .yaml file", folder);
}

/* The subfolders are read as one folder, so that shared rules sort among an architecture's. */
static bool read_own_folder(Loading *loading, const char *folder, GError **error)
{
    g_autoptr(GDir) parts = g_dir_open(folder, 0, error);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; parts && (name = g_dir_read_name(parts));) {
        g_autofree char *part = g_build_filename(folder, name, NULL);
        if (is_directory(part) && !list_yaml_files(part, paths, error))
            return false;
    }
    return parts && read_files(loading, folder, paths, error);
}

static bool read_user_folder(Loading *loading, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    return list_yaml_files(folder, paths, error) && read_files(loading, folder, paths, error);
}

/* A later record of the same name adds its members to the first. */
static bool compile_sets(GPtrArray *sets, GError **error)
{
    for (unsigned i = 0; i < sets->len; i++) {
        const NameSet *set = sets->pdata[i], *first = model_find(sets, set->named.name);
        g_autoptr(Pattern) tried = NULL;
        if (first == set)
            continue;
        if (!compile_names(set->names, "", "", set->named.at, &tried, error))
            return false;
        g_ptr_array_extend(first->names, set->names, NULL, NULL);
        if (set->files)
            g_ptr_array_extend(first->files, set->files, NULL, NULL);
        g_ptr_array_remove_index(sets, i--);
    }
    EACH (NameSet, set, sets)
        if (!compile_names(set->names, "^", "$", set->named.at, &set->pattern, error) ||
            (set->files &&
             !compile_names(set->files, "^", "$", set->named.at, &set->file_pattern, error)))
            return false;
    return true;
}

static bool list_kinds(Model *model, GError **error)
{
    static const char *const ROLES[] = {"entry",   "raw-entry", "protection",
                                        "address", "space",     NULL};
    EACH (TypeGroup, group, model->types) {
        unsigned role = 0;
        if (!schema_pick(&model->pool, &group->role_name, ROLES, "role", &role, error))
            return false;
        group->role = (Role)(role + ROLE_ENTRY);
    }
    for (Role role = ROLE_ENTRY; role <= ROLE_SPACE; role++) {
        EACH (TypeGroup, group, model->types)
            for (unsigned i = 0; group->role == role && i < group->names->len; i++) {
                g_ptr_array_add(model->kinds, group->names->pdata[i]);
                g_ptr_array_add(model->kind_groups, group);
            }
        if (is_flag_role(role))
            model->flag_kinds = model->kinds->len;
    }
    EACH (const AssemblyFiles, group, model->assembly)
        if (!g_ptr_array_find(model->kinds, group->type, NULL))
            return fail_at(error, group->named.at, "the model has no type '%s'", group->type);
    return model->kinds->len < UINT8_MAX || fail_at(error, model->at, "too many types");
}

static bool parse_all(Model *model, const GPtrArray *definitions, unsigned sees, GError **error)
{
    EACH (Definition, definition, definitions)
        if (!(definition->formula =
                  formula_parse(model, definition->text, sees,
                                schema_place(&model->pool, &definition->text), error)))
            return false;
    return true;
}

static bool resolve_map(Model *model, GError **error)
{
    const unsigned sees = SEES_STATE | SEES_STORE | SEES_CODE;
    EACH (Area, area, model->areas)
        if (!formula_parse_key(model, &area->also_text, sees, &area->also, error))
            return false;
    if (model->areas->len && !(model->makes_global_text && model->makes_local_text))
        return fail_at(error, model->at, "'areas' needs 'makes_global' and 'makes_local'");
    return formula_parse_key(model, &model->makes_global_text, sees, &model->makes_global, error) &&
           formula_parse_key(model, &model->makes_local_text, sees, &model->makes_local, error) &&
           parse_all(model, model->map_machines, 0, error);
}

/* A misspelled architecture must not quietly switch a file off. */
static bool is_for_us(const Loading *loading, const GPtrArray *arches, Written at, bool *applies,
                      GError **error)
{
    *applies = !arches->len;
    EACH (const char, arch, arches) {
        bool is_ours = !g_ascii_strcasecmp(arch, loading->arch);
        if (!is_ours && !find_arch(loading->others, arch))
            return fail_at(error, at, "there is no model for the architecture '%s'", arch);
        *applies |= is_ours;
    }
    return true;
}

static bool drop_other_arches(const Loading *loading, GError **error)
{
    Model *model = loading->model;
    EACH (const Model, other, loading->others)
        if (!other->kbuild_arch)
            return fail_at(error, other->at, "there is no model '%s' to add to", other->arch);
    EACH (const char, name, loading->sharers)
        if (g_ascii_strcasecmp(name, loading->arch) && !find_arch(loading->others, name))
            return fail(error, "a 'model' list names '%s', but there is no such model", name);
    for (unsigned i = model->rules->len; i-- > 0;) {
        const Rule *rule = model->rules->pdata[i];
        bool applies = false;
        if (!is_for_us(loading, rule->arches, rule->at, &applies, error))
            return false;
        if (!applies)
            g_ptr_array_remove_index(model->rules, i);
    }
    return true;
}

static void flag_rule_clear(void *rule)
{
    pattern_free(((FlagRule *)rule)->match);
}

static bool add_flag_rule(Model *model, const char *match, const char *becomes, Written at,
                          GError **error)
{
    g_autoptr(GError) problem = NULL;
    FlagRule rule = {NULL, translate_replacement(becomes ? becomes : "", &problem)};
    if (rule.becomes)
        rule.match = pattern_new(intern_printf("(?s-m)\\A(?:%s)\\z", match), &problem);
    if (!rule.match)
        return fail_at(error, at, "%s", problem->message);
    g_array_append_val(model->flag_rules, rule);
    return true;
}

static bool list_flag_rules(Model *model, GError **error)
{
    model->flag_rules = g_array_new(false, false, sizeof(FlagRule));
    g_array_set_clear_func(model->flag_rules, flag_rule_clear);
    EACH (const CompilerFlags, flags, model->compiler_flags)
        EACH (const char, match, flags->matches)
            if (!add_flag_rule(model, match, flags->becomes, flags->named.at, error))
                return false;
    EACH (const char, prefix, model->compiler_options)
        if (!add_flag_rule(model, intern_printf("\\Q%s\\E.*", prefix), "\\0", model->at, error))
            return false;
    return true;
}

static void number_parts(Model *model)
{
    const GPtrArray *const lists[] = {model->flags, model->facts, model->properties, model->states,
                                      model->substitutes};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (unsigned index = 0; index < lists[i]->len; index++)
            ((Named *)lists[i]->pdata[index])->index = index;
}

static bool resolve_model(Model *model, GError **error)
{
    if (!model->kbuild_arch || !model->target || !model->frame_mask)
        return fail_at(error, model->at,
                       "the model needs 'kbuild_arch', 'target' and 'frame_mask'");
    const char *const flags[] = {model->present_flag, model->alias_flag};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        if (flags[i] && !model_find(model->flags, flags[i]))
            return fail_at(error, model->at, "the model has no flag '%s'", flags[i]);
    if (!spell_out_levels(model, error))
        return false;
    number_parts(model);
    return list_kinds(model, error) && list_tree_names(model, error) &&
           list_flag_rules(model, error) &&
           compile_names(model->vocabulary, "\\b", "\\b", model->at, &model->vocabulary_pattern,
                         error) &&
           compile_names(model->filtered_macros, "^", "$", model->at, &model->filtered_pattern,
                         error) &&
           compile_names(model->assembly_flags, "\\b", "\\b", model->at, &model->assembly_pattern,
                         error) &&
           compile_sets(model->contexts, error) && compile_sets(model->operations, error) &&
           compile_sets(model->landmarks, error) && compile_sets(model->helpers, error) &&
           parse_all(model, model->definitions, UINT_MAX, error) &&
           parse_all(model, model->machines, SEES_CODE, error) &&
           parse_all(model, model->boot_entries, 0, error) &&
           parse_all(model, model->entries, SEES_ENTRY | SEES_STORE | SEES_CODE | SEES_STATE,
                     error) &&
           resolve_map(model, error) && resolve_rules(model, error);
}

Model *model_load(const char *arch, const char *own_folder, char *const *user_folders,
                  GError **error)
{
    RecordPool pool = {0};
    g_autoptr(Model) model = schema_new_record(&pool, &MODEL_SCHEMA);
    model->pool = pool;
    GPtrArray **lists[] = {&model->rules,      &model->kinds,          &model->kind_groups,
                           &model->tree_names, &model->compiler_flags, &model->parser_flags,
                           &model->arches};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_add(pool.lists, *lists[i] = g_ptr_array_new());
    g_autoptr(GPtrArray) others = g_ptr_array_new(), sharers = g_ptr_array_new();
    g_autofree char *lowered = g_ascii_strdown(arch, -1);
    Loading loading = {model, g_intern_string(lowered), others, sharers};
    if (!read_own_folder(&loading, own_folder, error))
        return NULL;
    for (char *const *folder = user_folders; folder && *folder; folder++)
        if (!read_user_folder(&loading, *folder, error))
            return NULL;
    if (!model->arch) {
        const char *known = "";
        EACH (const Model, other, others)
            known = intern_printf("%s%s%s", known, *known ? ", " : "", other->arch);
        fail(error, "there is no model for the architecture '%s'; the models are: %s", arch, known);
        return NULL;
    }
    g_ptr_array_add(model->arches, (void *)(model->arch = loading.arch));
    EACH (const Model, other, others)
        add_unique(model->arches, g_intern_string(other->arch));
    model->own_folder = g_intern_string(own_folder);
    model->overlay = intern_printf("%s/overlay/%s", own_folder, model->arch);
    model->digest = digest_text(model->digest, model->arch);
    return drop_other_arches(&loading, error) && resolve_model(model, error)
               ? g_steal_pointer(&model)
               : NULL;
}
