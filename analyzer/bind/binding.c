#include "bind/binding.h"

#include "model/formula.h"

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

const char *formula_lacks(const Formula *formula)
{
    if (!formula)
        return NULL;
    const Named *named = formula->named;
    if (formula->state && formula->state->named.missing)
        return formula->state->variable;
    if (named && named->missing) {
        if (formula->kind == FORMULA_FLAG)
            return ((const Flag *)named)->macro;
        const Fact *fact = formula->kind == FORMULA_FACT ? (const Fact *)named : NULL;
        if (fact)
            return fact->undeclared ? fact->undeclared : fact->tests->pdata[0];
        /* What the tree does not have is never ORed in or called. */
    }
    const char *first = formula_lacks(formula->a);
    return first ? first : formula_lacks(formula->b);
}
