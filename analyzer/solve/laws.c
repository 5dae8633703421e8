#include "solve/laws.h"

#include "bind/gather.h"
#include "bind/meaning.h"
#include "bind/probe.h"
#include "bind/properties.h"
#include "explain/finding.h"
#include "solve/contracts.h"
#include "solve/judge.h"
#include "solve/wants.h"

typedef struct {
    Situation situation;
    const Check *check;
    Term *applies;
    const char *helper; /* as the tree spells it */
    const char *doubt;
    uint64_t zeros;
    bool has_news; /* more code was asked for, with which it may be decided */
} Trial;

static IrKind kind_at(const Model *model, const char *level)
{
    IrKind kind = 1;
    while (kind < model->kinds->len && level_of(model, kind) != level)
        kind++;
    return kind;
}

/* A mark that this build does not have cannot be given. */
static bool needs_absent_property(const Analysis *analysis, const Formula *formula, IrKind kind)
{
    if (!formula)
        return false;
    if (formula->kind != FORMULA_PROPERTY || formula->subject == SUBJECT_SPACE)
        return needs_absent_property(analysis, formula->a, kind) ||
               needs_absent_property(analysis, formula->b, kind);
    const PropertyTest *test =
        property_test(analysis, formula_property(&analysis->binding, formula), kind);
    return !test || term_is_constant(test->value);
}

static const Formula *first_new(const Formula *formula)
{
    if (!formula || (!formula->a && formula->subject == SUBJECT_NEW &&
                     (formula->kind == FORMULA_PROPERTY || formula->kind == FORMULA_FLAG)))
        return formula;
    return first_new(formula->a) ? first_new(formula->a) : first_new(formula->b);
}

/* A helper that is built on a broken one is no second mistake. */
static const BrokenContract *find_broken_part(const Analysis *analysis, const Run *run,
                                              const Named *property)
{
    for (unsigned i = 0; i < analysis->broken_contracts->len; i++) {
        const BrokenContract *broken =
            &g_array_index(analysis->broken_contracts, BrokenContract, i);
        const Check *check = broken->check;
        EACH (const char, name, check->about)
            if ((check->on == ON_CONTRACT ? name == check->about->pdata[0]
                                          : broken->property == property) &&
                find_entered(run, bound_spelling(&analysis->binding, name)))
                return broken;
    }
    return NULL;
}

static void report_law(const Trial *trial, const Check *check, const Cause *cause)
{
    const Analysis *analysis = trial->situation.analysis;
    const Named *property = check->explained[0] ? check->explained[0]->named : NULL;
    if (find_broken_part(analysis, trial->situation.run, property)) {
        ((BoundCheck *)analysis->binding.checks->pdata[check->index])->verdict =
            "violated, through another helper";
        return;
    }
    Draft *draft = report_broken(analysis, trial->situation.run, trial->check, 0, property);
    Finding *finding = draft->finding;
    draft->machines = cause->machines;
    finding->message = check->message;
    for (const Step *step = cause->traces[0].first; step; step = step->next)
        if (!step->point.invocation->function->unit->is_model)
            add_note(finding->trace, where_of(analysis->program, step->point), step->text);
    add_note(finding->trace, finding->where,
             join_text("the result is wrong", ", for example with ", cause->space));
}

/* Returns whether it is broken. */
static bool try_part(Trial *trial, Term *fails, const Formula *explained, const char *message)
{
    Check part = *trial->check;
    part.explained[0] = explained;
    part.message = message;
    Judgment judgment = judge(&trial->situation, &part, term_and(trial->applies, fails),
                              trial->situation.run->returns);
    if (judgment.cause_count)
        report_law(trial, &part, &judgment.causes[0]);
    for (unsigned i = 0; i < judgment.to_trace.count; i++)
        want_traced(trial->situation.analysis, judgment.to_trace.items[i]);
    for (unsigned i = 0; i < judgment.to_load.count; i++)
        want_loaded(trial->situation.analysis, judgment.to_load.items[i]);
    trial->has_news |= judgment.to_trace.count || judgment.to_load.count;
    trial->doubt = trial->doubt ? trial->doubt : judgment.doubt;
    return judgment.cause_count;
}

static bool changes_more(Trial *trial)
{
    const Situation *situation = &trial->situation;
    const Analysis *analysis = situation->analysis;
    const Check *check = trial->check;
    IrKind kind = situation->store->kind;
    EACH (const BoundProperty, bound, analysis->binding.properties) {
        const Property *property = bound->property;
        if (g_ptr_array_find(check->changes, property->named.name, NULL))
            continue;
        Term *change = term_binary(
            IR_XOR, false, property_of_entry(analysis, bound, kind, situation->given->value.term),
            property_of_entry(analysis, bound, kind, situation->store->value.term));
        if (try_part(trial, term_any(change, UINT64_MAX),
                     &(Formula){FORMULA_PROPERTY, .named = &property->named},
                     intern_printf("%s() also changes %s", trial->helper, property->called)))
            return true;
    }
    return false;
}

static void find_zeros(void *data)
{
    Trial *trial = data;
    Term *entry = trial->situation.given->value.term;
    BDD applies = bit_of(trial->applies, 0);
    for (unsigned bit = 0; bit < entry->width; bit++)
        if (bdd_and(applies, bit_of(entry, bit)) == bddfalse)
            trial->zeros |= UINT64_C(1) << bit;
}

/* Returns whether it is to be tried again, with more code or with more `zeros`: the bits that the
 * law's condition rules out. As constants they keep the run off the paths for other entries. */
static bool try_law(const Analysis *analysis, const Check *check, unsigned round, uint64_t *zeros)
{
    IrKind kind = kind_at(analysis->model, check->level);
    g_autoptr(Run) run = run_contract(analysis, check, *zeros);
    if (turn_off_if_unbuilt(analysis, run, check))
        return false;
    Store result = {.value = run->result, .guard = run->returns, .kind = kind};
    GivenEntry given = {
        run->root->argument_count ? run->root->arguments[0] : run->result, kind, {run->root, NULL}};
    Trial trial = {
        {analysis, run, analysis->phases->pdata[0], run->root, .store = &result, .given = &given},
        .check = check,
        .helper = bound_spelling(&analysis->binding, check->about->pdata[0])};
    if (run->result.term) {
        trial.applies = formula_term(check->when, &trial.situation);
        if (round == 1 && run->root->argument_count && bits_run(find_zeros, &trial) &&
            trial.zeros) {
            *zeros = trial.zeros;
            return true;
        }
        if (try_part(&trial, term_not(formula_term(check->gives, &trial.situation)),
                     check->explained[0] ? check->explained[0] : first_new(check->gives),
                     check->message
                         ? check->message
                         : intern_printf("%s() does not do what its name says", trial.helper)) ||
            (check->changes->len && changes_more(&trial)))
            return false;
    }
    if (trial.has_news && !over_budget(BUDGET_WANT_ROUNDS, round))
        return true;
    report_unbroken(analysis, run, check, trial.doubt);
    return false;
}

void check_laws(Analysis *analysis)
{
    const Model *model = analysis->model;
    uint64_t frame = set_frame_mask(analysis, 0);
    EACH (const BoundCheck, bound, analysis->binding.checks) {
        const Check *check = bound->check;
        if (!check_applies(&analysis->binding, check, ON_LAW) || !find_probe(analysis, check->code))
            continue;
        IrKind kind = kind_at(model, check->level);
        if (needs_absent_property(analysis, check->gives, kind) ||
            needs_absent_property(analysis, check->when, kind))
            continue;
        uint64_t zeros = 0;
        for (unsigned round = 1; try_law(analysis, check, round, &zeros); round++)
            gather(analysis);
    }
    set_frame_mask(analysis, frame);
}
