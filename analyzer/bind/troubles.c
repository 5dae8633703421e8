#include "bind/troubles.h"

#include "model/names.h"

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
    EACH (const Property, property, model->properties)
        for (unsigned i = 0; i < MAX_LEVELS && property->codes[i]; i++)
            any |= mark_if(broken, property, any_has_word(property->codes[i], word));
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
                 any_has_word(model->machine_variables, word) ||
                 any_has_word(model->protection_fields, word);
    EACH (const StateVariable, state, model->states)
        found |= state->variable == word;
    EACH (const Substitute, substitute, model->substitutes)
        found |= has_word(substitute->code, word) || any_has_word(substitute->names, word);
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
        binding->foundation,
        g_hash_table_lookup(binding->troubles, check),
        g_hash_table_lookup(binding->troubles, check->context),
        trouble_in(binding, check->when, check->on != ON_STORE && check->on != ON_EARLY_STORE),
        trouble_in(binding, check->needs, true),
        trouble_in(binding, check->never, true),
        trouble_in(binding, check->gives, true)};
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
    EACH (BoundCheck, bound, binding->checks)
        if ((bound->doubt = trouble_of_check(binding, bound->check)))
            report_trouble(analysis, bound->doubt);
}

static const char *missing_function(const Analysis *analysis, const NameSet *operation)
{
    EACH (const Entity, entity, analysis->program->entities)
        if (entity->traits & TRAIT_WATCHED &&
            g_ptr_array_find(operation->names, entity->name, NULL))
            return NULL;
    return intern_printf("%s()", (const char *)operation->names->pdata[0]);
}

static const char *check_lacks(const Analysis *analysis, const Check *check)
{
    const Binding *binding = &analysis->binding;
    if (check->required && bound_state(binding, check->required)->is_missing)
        return check->required->variable;
    if (bound_check(binding, check)->undeclared)
        return bound_check(binding, check)->undeclared;
    const char *lacks = formula_lacks(binding, check->when);
    for (unsigned i = 0; !lacks && check->explained[i]; i++)
        lacks = formula_lacks(binding, check->explained[i]);
    const Formula *const others[] = {check->needs, check->never, check->gives};
    for (size_t i = 0; !lacks && i < G_N_ELEMENTS(others); i++)
        lacks = formula_lacks(binding, others[i]);
    return !lacks && check->context ? missing_function(analysis, check->context) : lacks;
}

void turn_off_inapplicable(Analysis *analysis)
{
    EACH (const Rule, rule, analysis->model->rules) {
        unsigned off = 0;
        const char *names = "";
        g_autoptr(GPtrArray) told = g_ptr_array_new();
        EACH (const Check, check, rule->checks) {
            BoundCheck *bound = analysis->binding.checks->pdata[check->index];
            bound->lacks = bound->doubt ? NULL : check_lacks(analysis, check);
            /* What a function of the kernel must do is nothing that a module could break. */
            if (!bound->lacks || (check->context && analysis->build->lacks_source))
                continue;
            /* No architecture has every helper at every level. */
            if (check->level)
                continue;
            off++;
            if (add_unique(told, bound->lacks))
                names = join_text(names, " and no ", bound->lacks);
        }
        if (off)
            add_note(analysis->results->limits, (Where){0},
                     intern_printf("this build has no %s, so %s%s is off", names,
                                   off < rule->checks->len ? "part of " : "", rule->id));
    }
}
