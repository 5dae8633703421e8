#include "check/analysis.h"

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

static const char *written_at(Written at)
{
    return intern_printf("%s:%u", strrchr(at.file, '/') + 1, at.line);
}

void bind_names(Analysis *analysis)
{
    Binding *binding = &analysis->binding;
    *binding =
        (Binding){g_array_new(false, false, sizeof(BoundName)), g_hash_table_new(NULL, NULL), NULL};
    const NameGroup *group = NULL;
    const char *evidence = NULL;
    EACH (const TreeName, name, analysis->model->tree_names) {
        if (!group || name->group != group)
            evidence = find_evidence(analysis, group = name->group);
        BoundName bound = {name, .is_required = evidence != NULL};
        for (unsigned i = 0; !bound.spelling && i < name->spellings->len; i++) {
            Mention found = find_word(analysis, name->spellings->pdata[i], name->is_function,
                                      name->group->scope);
            bound.spelling = found.source ? name->spellings->pdata[i] : NULL;
            bound.where = found.source ? mention_where(analysis, &found) : bound.where;
        }
        if (evidence && !bound.spelling)
            bound.trouble = intern_printf("the tree has no %s%s (%s)", describe_name(name),
                                          evidence, written_at(name->group->named.at));
        g_array_append_val(binding->names, bound);
    }
}

void binding_clear(Binding *binding)
{
    g_clear_pointer(&binding->names, g_array_unref);
    g_clear_pointer(&binding->troubles, g_hash_table_unref);
}

const char *bound_spelling(const Binding *binding, const char *name)
{
    for (unsigned i = 0; i < binding->names->len; i++) {
        const BoundName *bound = &g_array_index(binding->names, BoundName, i);
        if (bound->spelling && bound->name->spellings->pdata[0] == name)
            return bound->spelling;
    }
    return name;
}

bool miss_declaration(Analysis *analysis, const char *word, Written at)
{
    bool breaks = false;
    for (unsigned i = 0; word && i < analysis->binding.names->len; i++) {
        BoundName *bound = &g_array_index(analysis->binding.names, BoundName, i);
        if (!bound->is_required || bound->name->group->may_be_off ||
            !g_ptr_array_find(bound->name->spellings, word, NULL))
            continue;
        breaks = true;
        if (!bound->trouble)
            bound->trouble = intern_printf(
                "the headers that the model includes do not declare %s (%s)", word, written_at(at));
    }
    return breaks;
}

void report_trouble(const Analysis *analysis, const char *trouble)
{
    analysis->results->model_is_broken = true;
    add_note(analysis->results->failures, (Where){0},
             intern_printf("the model does not fit: %s; what depends on that is unknown", trouble));
}

void break_part(Analysis *analysis, const Named *part, const char *trouble)
{
    trouble = intern_printf("%s (%s)", trouble, written_at(part->at));
    g_hash_table_insert(analysis->binding.troubles, (void *)part, (void *)trouble);
    report_trouble(analysis, trouble);
}

typedef struct {
    Analysis *analysis;
    const char *word, *trouble;
} Break;

static bool mark_if(const Break *broken, const void *part, bool uses)
{
    if (uses)
        g_hash_table_insert(broken->analysis->binding.troubles, (void *)part,
                            (void *)broken->trouble);
    return uses;
}

static bool mark_sets(const Break *broken, const GPtrArray *sets)
{
    bool any = false;
    EACH (const NameSet, set, sets)
        any |= mark_if(broken, set, g_ptr_array_find(set->names, broken->word, NULL));
    return any;
}

static bool any_has_word(const GPtrArray *texts, const char *word)
{
    EACH (const char, text, texts)
        if (has_word(text, word))
            return true;
    return false;
}

/* The parts that only the checks which name them rest on. */
static bool mark_parts(const Break *broken)
{
    const Model *model = broken->analysis->model;
    const char *word = broken->word;
    bool any = mark_sets(broken, model->operations);
    any |= mark_sets(broken, model->landmarks);
    EACH (const Flag, flag, model->flags)
        any |= mark_if(broken, flag, has_word(flag->macro, word));
    EACH (const Fact, fact, model->facts)
        any |= mark_if(broken, fact, any_has_word(fact->tests, word));
    EACH (const Rule, rule, model->rules)
        EACH (const Check, check, rule->checks)
            any |= mark_if(broken, check,
                           has_word(check->code, word) || any_has_word(check->about, word));
    return any;
}

/* Every verdict rests on these, even if a contract or a set has the name too. */
static bool is_foundation(const Model *model, const char *word)
{
    bool found = has_word(model->frame_mask, word) || has_word(model->alias_value, word) ||
                 any_has_word(model->alias_macros, word) || any_has_word(model->kinds, word) ||
                 any_has_word(model->machine_variables, word) || any_has_word(model->slots, word);
    EACH (const StateVariable, state, model->states)
        found |= state->variable == word;
    EACH (const Leaf, leaf, model->leaves)
        found |= has_word(leaf->code, word) || any_has_word(leaf->names, word);
    return found;
}

static void spread_name(Analysis *analysis, const BoundName *bound)
{
    const Model *model = analysis->model;
    Break broken = {analysis, bound->name->spellings->pdata[0], bound->trouble};
    bool is_in_set = mark_sets(&broken, model->contexts);
    is_in_set |= mark_sets(&broken, model->helpers);
    bool is_in_part = mark_parts(&broken);
    bool is_founding = is_foundation(model, broken.word) || (!is_in_set && !is_in_part);
    if (is_founding && !analysis->binding.foundation)
        analysis->binding.foundation = bound->trouble;
    /* A context or a helper matters only once a store's verdict turns on it. */
    if (is_founding || is_in_part)
        report_trouble(analysis, bound->trouble);
    else
        add_note(analysis->results->limits, (Where){0}, bound->trouble);
}

static const char *trouble_in(const Binding *binding, const Formula *formula, bool sets_count)
{
    if (!formula)
        return NULL;
    const char *trouble = sets_count || !formula_is_membership(formula)
                              ? g_hash_table_lookup(binding->troubles, formula->named)
                              : NULL;
    trouble = trouble ? trouble : trouble_in(binding, formula->a, sets_count);
    return trouble ? trouble : trouble_in(binding, formula->b, sets_count);
}

static const char *trouble_of_check(const Binding *binding, const Check *check)
{
    const char *const troubles[] = {
        binding->foundation, g_hash_table_lookup(binding->troubles, check),
        g_hash_table_lookup(binding->troubles, check->context),
        trouble_in(binding, check->when, check->on != ON_STORE && check->on != ON_EARLY_STORE),
        trouble_in(binding, check->needs, true)};
    for (size_t i = 0; i < G_N_ELEMENTS(troubles); i++)
        if (troubles[i])
            return troubles[i];
    return NULL;
}

void spread_troubles(Analysis *analysis)
{
    const Model *model = analysis->model;
    Binding *binding = &analysis->binding;
    for (unsigned i = 0; i < binding->names->len; i++)
        if (g_array_index(binding->names, BoundName, i).trouble)
            spread_name(analysis, &g_array_index(binding->names, BoundName, i));
    const GPtrArray *const assumptions[] = {model->machines, model->entries, model->boot_entries};
    for (size_t i = 0; i < G_N_ELEMENTS(assumptions); i++)
        EACH (const Definition, assumption, assumptions[i])
            if (!binding->foundation)
                binding->foundation = trouble_in(binding, assumption->formula, true);
    EACH (const Rule, rule, model->rules)
        EACH (Check, check, rule->checks)
            if ((check->doubt = trouble_of_check(binding, check)))
                report_trouble(analysis, check->doubt);
}
