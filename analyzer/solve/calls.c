#include "solve/calls.h"

#include "bind/meaning.h"
#include "explain/finding.h"
#include "solve/judge.h"

static bool is_operation(const Analysis *analysis, const Entity *function, const Formula *formula)
{
    EACH (const NameSet, operation, analysis->model->operations)
        if (formula_mentions(formula, &operation->named) &&
            g_ptr_array_find(operation->names, function->name, NULL))
            return true;
    return false;
}

bool is_asked_at(const Model *model, const NameSet *operation, Occasion occasion)
{
    EACH (const Rule, rule, model->rules)
        EACH (const Check, check, rule->checks)
            if (check->on == occasion &&
                (check->context == operation || check_mentions(check, &operation->named)))
                return true;
    return false;
}

void want_operations(Analysis *analysis)
{
    EACH (const Rule, rule, analysis->model->rules)
        EACH (const Check, check, rule->checks)
            EACH (const char, name, check->about)
                loader_want_definition(analysis->loader, name);
    EACH (const NameSet, operation, analysis->model->operations) {
        if (!is_asked_at(analysis->model, operation, ON_CALL) &&
            !is_asked_at(analysis->model, operation, ON_RETURN))
            continue;
        EACH (const char, name, operation->names) {
            loader_want_definition(analysis->loader, name);
            loader_want_all_users(analysis->loader, name);
        }
    }
}

static bool enter_chain(G_GNUC_UNUSED Run *run, const Call *call, void *chain)
{
    return g_hash_table_contains(chain, call->callee);
}

/* The functions of the operations that the formula speaks of. */
static GPtrArray *find_targets(const Analysis *analysis, const Formula *formula)
{
    GPtrArray *targets = g_ptr_array_new();
    EACH (Entity, entity, analysis->program->entities)
        if (entity->traits & TRAIT_WATCHED && is_operation(analysis, entity, formula))
            g_ptr_array_add(targets, entity);
    return targets;
}

static void report(const Situation *situation, const Check *check, Term *fails, const Guard *guard,
                   Point site)
{
    Results *results = situation->analysis->results;
    Judgment judgment = judge(situation, check, fails, guard);
    if (judgment.cause_count)
        g_ptr_array_add(situation->analysis->drafts,
                        draft_finding(situation, check, &judgment.causes[0], site));
    else if (judgment.doubt)
        add_note(results->limits, where_of(situation->analysis->program, site),
                 intern_printf("%s is undecided here: %s", check->rule->id,
                               placed_doubt(judgment.doubt, judgment.doubt_source)));
}

static Run *run_towards(const Analysis *analysis, Entity *function, GHashTable *chain)
{
    const Phase *last = analysis->phases->pdata[0];
    return run_function(
        analysis->program, function,
        &(RunOptions){.state = last->state, .hook = enter_chain, .hook_data = chain});
}

static Situation call_situation(const Analysis *analysis, Run *run, const Call *call)
{
    return (Situation){analysis, run, analysis->phases->pdata[0],
                       call ? call->point.invocation : run->root, .call = call};
}

typedef struct {
    const Entity *root;
    bool found;
} ParameterSearch;

static void look_for_parameter(Term *term, G_GNUC_UNUSED uint64_t bits, void *data)
{
    ParameterSearch *search = data;
    search->found |= origin_of(term) && origin_of(term)->root == search->root;
}

/* A static wrapper that hands on its own arguments is judged in its callers too. */
static void check_arguments(const Analysis *analysis, const Check *check)
{
    g_autoptr(GPtrArray) targets = find_targets(analysis, check->when), callers = g_ptr_array_new();
    g_autoptr(GHashTable) wrappers = g_hash_table_new(NULL, NULL);
    EACH (const Entity, target, targets)
        EACH (Entity, caller, target->referrers)
            add_unique(callers, caller);
    EACH (Entity, caller, callers) {
        if (caller->class != ENTITY_FUNCTION || caller->body->flags & IR_BROKEN)
            continue;
        g_autoptr(Run) run = run_towards(analysis, caller, wrappers);
        ParameterSearch search = {caller, false};
        EACH (const Call, call, run->calls) {
            Situation situation = call_situation(analysis, run, call);
            report(&situation, check, formula_term(check->when, &situation), call->guard,
                   call->point);
            for (unsigned i = 0;
                 g_ptr_array_find(targets, call->callee, NULL) && i < call->argument_count; i++)
                if (call->arguments[i].term->width > 8)
                    term_visit_sources(call->arguments[i].term, UINT64_MAX, look_for_parameter,
                                       &search);
        }
        if (search.found && caller->declared.flags & IR_PRIVATE &&
            g_hash_table_add(wrappers, caller))
            EACH (Entity, outer, caller->referrers)
                add_unique(callers, outer);
    }
}

static void check_duty(const Analysis *analysis, const Check *check)
{
    g_autoptr(GPtrArray) targets = find_targets(analysis, check->needs),
                         callers = g_ptr_array_new();
    EACH (const Entity, target, targets)
        g_ptr_array_extend(callers, target->referrers, NULL, NULL);
    g_autoptr(GHashTable) chain = program_reaching(callers);
    EACH (Entity, function, analysis->program->entities) {
        if (!(function->traits & TRAIT_WATCHED) || !function->body || entity_in_header(function) ||
            function->body->flags & IR_BROKEN ||
            !g_ptr_array_find(check->context->names, function->name, NULL))
            continue;
        g_autoptr(Run) run = run_towards(analysis, function, chain);
        Term *done = term_truth(false);
        Point site = {run->root, NULL};
        EACH (const Call, call, run->calls) {
            Situation situation = call_situation(analysis, run, call);
            Term *fits = formula_term(check->needs, &situation);
            done = term_or(done, term_and(fits, guard_term(call->guard)));
            site = term_is(fits, 0) ? site : call->point;
        }
        Situation situation = call_situation(analysis, run, NULL);
        report(&situation, check, term_and(formula_term(check->when, &situation), term_not(done)),
               run->returns, site);
    }
}

void check_calls(Analysis *analysis)
{
    EACH (const Rule, rule, analysis->model->rules) {
        EACH (const Check, check, rule->checks) {
            if (check_applies(&analysis->binding, check, ON_CALL))
                check_arguments(analysis, check);
            if (check_applies(&analysis->binding, check, ON_RETURN))
                check_duty(analysis, check);
        }
    }
}
