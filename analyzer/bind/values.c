#include "bind/values.h"

#include "bind/meaning.h"
#include "bind/probe.h"
#include "bind/troubles.h"

static bool find_flag(const Analysis *analysis, const char *name, uint64_t *mask, GError **error)
{
    const Model *model = analysis->model;
    const Flag *flag = name ? model_find(model->flags, name) : NULL;
    if (flag && bound_flag(&analysis->binding, flag)->is_missing)
        return fail(error, "the tree's headers give no constant for %s, which the %s model needs",
                    flag->macro, model->arch);
    *mask = flag ? bound_flag(&analysis->binding, flag)->mask : 0;
    return true;
}

static void note_stranger(Term *term, G_GNUC_UNUSED uint64_t bits, void *data)
{
    if (term->symbol && term->symbol->class != SYMBOL_MACHINE && origin_of(term))
        *(const Origin **)data = origin_of(term);
}

/* A test that depends on more than the machine could come out either way each time it is made. */
static void vet_test(Analysis *analysis, const Fact *fact, const char *test, Term *value)
{
    const Origin *stranger = NULL;
    if (value)
        term_visit_sources(value, UINT64_MAX, note_stranger, (void *)&stranger);
    const Entity *cause = stranger && stranger->entity ? stranger->entity : NULL;
    if (stranger && !cause)
        cause = stranger->owner;
    if (stranger)
        break_part(analysis, &fact->named,
                   intern_printf("%s does not tell the fact %s: it depends on %s%s", test,
                                 fact->named.name, stranger->what,
                                 cause ? intern_printf(", %s", cause->name) : ""));
}

static void bind_fact(Analysis *analysis, BoundFact *bound)
{
    const Fact *fact = bound->fact;
    Term *value = NULL;
    for (unsigned i = 0; !value && i < fact->tests->len; i++)
        vet_test(analysis, fact, fact->tests->pdata[i],
                 value = probed_term(analysis, fact->tests->pdata[i]));
    EACH (const char, test, fact->other_tests)
        vet_test(analysis, fact, test, probed_term(analysis, test));
    if (!value && !bound->undeclared)
        break_part(analysis, &fact->named,
                   intern_printf("no test of the fact %s compiles", fact->named.name));
    if (!value)
        miss_declaration(analysis, bound->undeclared, fact->named.at);
    bound->is_missing = !value;
    bound->term = value ? term_any(value, UINT64_MAX) : new_choice();
}

bool bind_values(Analysis *analysis, GError **error)
{
    const Model *model = analysis->model;
    Environment *environment = &analysis->program->environment;
    EACH (BoundFlag, bound, analysis->binding.flags) {
        const Flag *flag = bound->flag;
        bound->spelling = bound_spelling(&analysis->binding, flag->macro);
        bound->is_missing = !probed_number(analysis, flag->macro, &bound->mask);
        environment->flag_mask |= bound->mask;
    }
    if (!find_flag(analysis, model->present_flag, &environment->present_mask, error) ||
        !find_flag(analysis, model->alias_flag, &environment->alias_mask, error))
        return false;
    environment->alias_prevails = model->alias_prevails;
    probed_number(analysis, model->alias_value, &environment->alias_value);
    /* Memory encryption may take a bit off it at run time, and that is no flag either. */
    const Term *frame = probed_term(analysis, model->frame_mask);
    if (!frame || !frame->ones)
        return fail(error, "the tree gives no constant for %s, which the %s model needs",
                    model->frame_mask, model->arch);
    set_frame_mask(analysis, term_possible_bits(frame));
    EACH (BoundFact, bound, analysis->binding.facts)
        bind_fact(analysis, bound);
    Term *exists = term_truth(true);
    EACH (const Definition, assumption, model->machines)
        if (!assumption->formula->needs)
            exists = term_and(
                exists, formula_term(assumption->formula, &(Situation){.analysis = analysis}));
    return list_machines(&analysis->all_machines, model, &analysis->binding, exists, error);
}
