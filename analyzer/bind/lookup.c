#include "bind/lookup.h"

#include "bind/mentions.h"

typedef struct {
    const Build *build;
    Pattern *scope;
} Scope;

/* A path's text is enough here, and there are thousands to go through. */
static bool lies_in_scope(const Source *source, const void *data)
{
    const Scope *scope = data;
    const Build *build = scope->build;
    const char *const roots[] = {build->view, build->directory, build->tree};
    for (size_t i = 0; scope->scope && i < G_N_ELEMENTS(roots); i++)
        if (roots[i] && path_lies_in(source->path, roots[i]) &&
            pattern_occurs(scope->scope, source->path + strlen(roots[i]) + 1))
            return true;
    return !scope->scope;
}

static Mention find_word(const Analysis *analysis, const char *word, bool defined, Pattern *scope)
{
    Mention found = index_first_mention(loader_index(analysis->loader), word, defined,
                                        lies_in_scope, &(Scope){analysis->build, scope});
    if (found.source)
        add_path(loader_inputs(analysis->loader), found.source->path);
    return found;
}

static bool has_scope(const Analysis *analysis, const NameGroup *group)
{
    EACH (const Source, source, index_sources(loader_index(analysis->loader)))
        if (lies_in_scope(source, &(Scope){analysis->build, group->scope}))
            return true;
    return false;
}

/* What shows that the tree should have these names: "" if every tree does, NULL if nothing. */
static const char *find_evidence(const Analysis *analysis, const NameGroup *group)
{
    if (group->is_optional || !has_scope(analysis, group))
        return NULL;
    EACH (const char, witness, group->witnesses)
        if (find_word(analysis, witness, false, NULL).source)
            return intern_printf(", though it has %s", witness);
    return group->witnesses->len ? NULL : "";
}

static const char *describe_name(const TreeName *name)
{
    const char *text = "";
    EACH (const char, spelling, name->spellings)
        text =
            join_text(text, " or ", intern_printf("%s%s", spelling, name->is_function ? "()" : ""));
    return text;
}

void bind_names(Analysis *analysis)
{
    Binding *binding = &analysis->binding;
    const NameGroup *group = NULL;
    const char *evidence = NULL;
    EACH (const TreeName, name, analysis->model->tree_names) {
        if (!group || name->group != group)
            evidence = find_evidence(analysis, group = name->group);
        /* Of a function that may lie anywhere, the headers need not have the definition. */
        bool is_out_of_sight = analysis->build->lacks_source && name->is_function && !group->scope;
        BoundName bound = {name, .is_required = evidence && !is_out_of_sight};
        for (unsigned i = 0; !bound.spelling && i < name->spellings->len; i++) {
            Mention found = find_word(analysis, name->spellings->pdata[i], name->is_function,
                                      name->group->scope);
            bound.spelling = found.source ? name->spellings->pdata[i] : NULL;
            bound.where = found.source ? mention_where(analysis, &found) : bound.where;
        }
        if (bound.is_required && !bound.spelling)
            bound.trouble = intern_printf("the tree has no %s%s (%s)", describe_name(name),
                                          evidence, written_at(name->group->named.at));
        g_array_append_val(binding->names, bound);
    }
}
