#include "bind/binding.h"

#define ADD_BOUND(list, Type, ...)                                                                 \
    g_ptr_array_add(list, g_memdup2(&(Type){__VA_ARGS__}, sizeof(Type)))

Binding binding_new(const Model *model, bool with_stubs)
{
    Binding binding = {.names = g_array_new(false, false, sizeof(BoundName)),
                       .flags = g_ptr_array_new_with_free_func(g_free),
                       .facts = g_ptr_array_new_with_free_func(g_free),
                       .properties = g_ptr_array_new_with_free_func(g_free),
                       .states = g_ptr_array_new_with_free_func(g_free),
                       .substitutes = g_ptr_array_new_with_free_func(g_free),
                       .checks = g_ptr_array_new_with_free_func(g_free),
                       .troubles = g_hash_table_new(NULL, NULL)};
    EACH (const Flag, flag, model->flags)
        ADD_BOUND(binding.flags, BoundFlag, .flag = flag);
    EACH (const Fact, fact, model->facts)
        ADD_BOUND(binding.facts, BoundFact, .fact = fact);
    EACH (const Property, property, model->properties)
        ADD_BOUND(binding.properties, BoundProperty, .property = property);
    EACH (const StateVariable, state, model->states)
        ADD_BOUND(binding.states, BoundState, .state = state);
    EACH (const Substitute, substitute, model->substitutes)
        ADD_BOUND(binding.substitutes, BoundSubstitute, .substitute = substitute);
    for (unsigned i = 0; with_stubs && i < model->stubs->len; i++)
        ADD_BOUND(binding.substitutes, BoundSubstitute, model->stubs->pdata[i], .is_stub = true);
    EACH (const Rule, rule, model->rules)
        EACH (const Check, check, rule->checks)
            ADD_BOUND(binding.checks, BoundCheck, .check = check);
    return binding;
}

void binding_clear(Binding *binding)
{
    g_clear_pointer(&binding->names, g_array_unref);
    g_clear_pointer(&binding->flags, g_ptr_array_unref);
    g_clear_pointer(&binding->facts, g_ptr_array_unref);
    g_clear_pointer(&binding->properties, g_ptr_array_unref);
    g_clear_pointer(&binding->states, g_ptr_array_unref);
    g_clear_pointer(&binding->substitutes, g_ptr_array_unref);
    g_clear_pointer(&binding->checks, g_ptr_array_unref);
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

/* A state variable that is only asked to be ORed in is not needed: a missing one never is. */
static const char *name_lacks(const Binding *binding, const Formula *formula)
{
    if (formula->state && bound_state(binding, formula->state)->is_missing)
        return formula->state->variable;
    if (formula->kind == FORMULA_FLAG) {
        const BoundFlag *bound = formula_flag(binding, formula);
        return bound->is_missing ? bound->flag->macro : NULL;
    }
    if (formula->kind == FORMULA_PROPERTY)
        return formula_property(binding, formula)->lacks;
    if (formula->kind != FORMULA_FACT)
        return NULL;
    const BoundFact *bound = bound_fact(binding, (const Fact *)formula->named);
    if (!bound->is_missing)
        return NULL;
    return bound->undeclared ? bound->undeclared : bound->fact->tests->pdata[0];
}

const char *formula_lacks(const Binding *binding, const Formula *formula)
{
    if (!formula)
        return NULL;
    const char *lacks = name_lacks(binding, formula);
    lacks = lacks ? lacks : formula_lacks(binding, formula->a);
    return lacks ? lacks : formula_lacks(binding, formula->b);
}
