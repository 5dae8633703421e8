#include "bind/meaning.h"

#include "bind/contexts.h"
#include "bind/properties.h"

static const LossKind LOSS_KINDS[] = {[LOST_BY_NARROWING] = LOSS_NARROWING,
                                      [LOST_BY_COMPLEMENT] = LOSS_COMPLEMENT,
                                      [LOST_BY_BOOL] = LOSS_BOOL};

Value subject_value(const Formula *flag, const Situation *situation)
{
    switch (flag->subject) {
    case SUBJECT_NEW:
        return situation->store->value;
    case SUBJECT_ENTRY:
        return value_plain(situation->entry);
    case SUBJECT_GIVEN:
        return situation->given->value;
    case SUBJECT_LOST:
        return value_plain(situation->loss->lost);
    case SUBJECT_STATE:
        return *(const Value *)g_hash_table_lookup(
            situation->phase->state,
            bound_state(&situation->analysis->binding, flag->state)->entity);
    default: {
        const Ancestry *old = store_ancestry(situation);
        return value_plain(
            old ? term_choose(old->exists, old->entry, term_constant(0, old->entry->width))
                : term_constant(0, 64));
    }
    }
}

IrKind subject_kind(const Formula *property, const Situation *situation)
{
    return property->subject == SUBJECT_GIVEN ? situation->given->kind : situation->store->kind;
}

static Term *property_term(const Formula *formula, const Situation *situation)
{
    const BoundProperty *bound = formula_property(&situation->analysis->binding, formula);
    return formula->subject == SUBJECT_SPACE
               ? property_of_space(situation, bound)
               : property_of_entry(situation->analysis, bound, subject_kind(formula, situation),
                                   subject_value(formula, situation).term);
}

static bool is_level(const Situation *situation, IrKind kind, const char *level)
{
    return level_of(situation->analysis->model, kind) == level;
}

static bool is_call_of(const Call *call, const Formula *operation)
{
    return call && pattern_occurs_interned(((const NameSet *)operation->named)->pattern,
                                           call->callee->name);
}

static void look_for_term(Term *term, G_GNUC_UNUSED uint64_t bits, void *wanted)
{
    if (*(Term **)wanted == term)
        *(Term **)wanted = NULL;
}

static bool is_made_from(Term *term, uint64_t bits, Term *entry)
{
    term_visit_sources(term, bits, look_for_term, (void *)&entry);
    return !entry;
}

/* Whether each part of the condition tests the entry, or something that was made from it. */
static bool tests_only(Term *condition, Term *entry, unsigned depth)
{
    if (term_is(condition, 1) || over_budget(BUDGET_CHOICE_DEPTH, depth + 1))
        return term_is(condition, 1);
    Term *a = condition->a, *b = condition->b;
    switch (condition->op) {
    case IR_NOT:
        return tests_only(a, entry, depth);
    case IR_AND:
        return tests_only(a, entry, depth + 1) && tests_only(b, entry, depth + 1);
    case IR_OR:
        return tests_only(a, entry, depth + 1) || tests_only(b, entry, depth + 1);
    case IR_EQ:
    case IR_LT:
        return is_made_from(a, UINT64_MAX, entry) || is_made_from(b, UINT64_MAX, entry);
    default:
        return is_made_from(condition, UINT64_MAX, entry);
    }
}

Term *when_companion(const Formula *operation, const Situation *situation, const Call *other)
{
    if (other == situation->call || !is_call_of(other, operation))
        return term_truth(false);
    const Guard *guard = situation->store ? situation->store->guard : situation->call->guard;
    Term *made = guard_beyond(other->guard, guard), *entry = entry_argument(other).value.term;
    if (operation->kind == FORMULA_WITH)
        return made;
    if (operation->kind == FORMULA_AFTER) {
        Point site = call_site(other), own = situation->given->point;
        return site.invocation == own.invocation && site.instr < own.instr ? made
                                                                           : term_truth(false);
    }
    /* If each call has a condition of its own, the two may exclude each other unseen. */
    bool is_apart = !situation->store && !term_is(made, 1) &&
                    !tests_only(guard_beyond(guard, other->guard),
                                term_undoubted(situation->given->value.term), 0);
    bool is_near = other->point.invocation == situation->given->point.invocation ||
                   (situation->store && call_site(other).invocation);
    if (!entry || is_apart || !is_near)
        return term_truth(false);
    return term_and(made, when_same_entry(entry, situation->given->value.term));
}

/* `also.OPERATION` and its kin. */
static Term *companion_term(const Formula *operation, const Situation *situation)
{
    Term *any = term_truth(false);
    EACH (const Call, other, situation->run->calls)
        any = term_or(any, when_companion(operation, situation, other));
    return any;
}

static Term *was_read_at(const Situation *situation, Term *entry, const char *level)
{
    if (entry->op == TERM_CHOOSE)
        return term_choose(entry->c, was_read_at(situation, entry->a, level),
                           was_read_at(situation, entry->b, level));
    return term_truth(term_is_class(entry, SYMBOL_ENTRY) &&
                      is_level(situation, origin_of(entry)->kind, level));
}

typedef struct {
    const NameSet *landmark;
    bool found;
} LandmarkSearch;

static void look_for_landmark(Term *term, G_GNUC_UNUSED uint64_t bits, void *data)
{
    LandmarkSearch *search = data;
    const Entity *symbol = term->symbol ? addressed_entity(term) : NULL;
    search->found |= symbol && pattern_occurs(search->landmark->pattern, symbol->name);
}

static bool reaches(const Call *call, const NameSet *landmark)
{
    LandmarkSearch search = {landmark, false};
    for (unsigned i = 0; i < call->argument_count; i++)
        term_visit_sources(call->arguments[i].term, UINT64_MAX, look_for_landmark, &search);
    return search.found;
}

static bool is_from_table(Term *entry)
{
    entry = term_undoubted(entry);
    return term_is_class(entry, SYMBOL_ENTRY) && !origin_of(entry)->entity;
}

/* The run may have written the field itself. */
static bool is_from_protection_field(const Situation *situation)
{
    const Store *own = situation->store;
    EACH (const Store, store, situation->run->stores)
        if (store != own && is_protection_field(store->field) &&
            value_is_made_from(own->value, store->value))
            return true;
    return !store_ancestry(situation) &&
           value_ancestry(own->value, ~situation->analysis->program->environment.frame_mask);
}

/* `ors.STATE` and `erases.STATE`. */
static Term *state_use_term(const Formula *formula, const Situation *situation)
{
    const Environment *environment = &situation->analysis->program->environment;
    const BoundState *state =
        bound_state(&situation->analysis->binding, (const StateVariable *)formula->named);
    if (state->is_missing)
        return term_truth(false);
    return formula->kind == FORMULA_ORS
               ? value_ors(environment, situation->store->value, state->entity)
               : value_erases_alias(environment, situation->store->value, state->entity);
}

static Term *store_term(const Formula *formula, const Situation *situation)
{
    const Environment *environment = &situation->analysis->program->environment;
    const Store *store = situation->store;
    const Ancestry *old = store_ancestry(situation);
    switch (formula->kind) {
    case FORMULA_ALIASED:
        return term_any(value_aliased(environment, store->value), environment->alias_mask);
    case FORMULA_DERIVED:
        return old ? old->exists : term_truth(false);
    case FORMULA_FROM_PROTECTION_FIELD:
        return term_truth(is_from_protection_field(situation));
    case FORMULA_IN_PLACE:
        return term_truth(old && old->entry == store->replaced);
    case FORMULA_SAME_FRAME:
        return term_truth(
            is_made_from(store->value.term, environment->frame_mask, situation->given->value.term));
    case FORMULA_SHARES_FLAGS:
        return term_truth(is_made_from(store->value.term, ~environment->frame_mask,
                                       situation->given->value.term));
    case FORMULA_PRIVATE:
        return when_private(situation);
    case FORMULA_SAVED:
        return term_truth(store->field != NULL);
    case FORMULA_LEVEL:
        return term_truth(is_level(situation, store->kind, formula->named->name));
    case FORMULA_FROM_LEVEL:
        return old ? term_and(old->exists, was_read_at(situation, old->entry, formula->named->name))
                   : term_truth(false);
    case FORMULA_PROTECTION_FIELD:
        return term_truth(is_protection_field(origin_of(situation->entry)->entity));
    case FORMULA_TRUNCATED:
        return term_truth(store->value.flow && store->value.flow->is_truncated);
    case FORMULA_VIA:
    case FORMULA_CHANGED_BY:
        return value_passes(environment, store->value, ((const NameSet *)formula->named)->names,
                            formula->kind == FORMULA_CHANGED_BY);
    case FORMULA_PLAIN_FRAME:
        return has_plain_frame(situation->run, store->value.term);
    default:
        return state_use_term(formula, situation);
    }
}

static Term *connective_term(const Formula *formula, const Situation *situation)
{
    Term *first = formula_term(formula->a, situation);
    switch (formula->kind) {
    case FORMULA_NOT:
        return term_not(first);
    case FORMULA_AND:
        return term_is(first, 0) ? first : term_and(first, formula_term(formula->b, situation));
    case FORMULA_OR:
        return term_is(first, 1) ? first : term_or(first, formula_term(formula->b, situation));
    default:
        return term_not(term_binary(IR_XOR, false, first, formula_term(formula->b, situation)));
    }
}

Term *formula_term(const Formula *formula, const Situation *situation)
{
    if (formula->a)
        return connective_term(formula, situation);
    if (situation->left_out && formula->named == &situation->left_out->named)
        return term_truth(false);
    switch (formula->kind) {
    case FORMULA_TRUE:
        return term_truth(true);
    case FORMULA_FACT:
        return bound_fact(&situation->analysis->binding, (const Fact *)formula->named)->term;
    case FORMULA_LAST:
        return term_truth(!situation->phase->functions);
    case FORMULA_FLAG:
        return term_any(subject_value(formula, situation).term,
                        formula_flag(&situation->analysis->binding, formula)->mask);
    case FORMULA_PROPERTY:
        return term_any(property_term(formula, situation), UINT64_MAX);
    case FORMULA_EMPTY:
        return term_not(term_any(subject_value(formula, situation).term, UINT64_MAX));
    case FORMULA_CONTEXT:
        return term_truth(is_within(situation, (const NameSet *)formula->named));
    case FORMULA_LOST_BY:
        return term_truth(situation->loss->kind == LOSS_KINDS[formula->lost_by]);
    case FORMULA_CALL:
        return term_truth(is_call_of(situation->call, formula));
    case FORMULA_FROM_TABLE:
        return term_truth(is_from_table(situation->given->value.term));
    case FORMULA_ALSO:
    case FORMULA_WITH:
    case FORMULA_AFTER:
        return companion_term(formula, situation);
    case FORMULA_REACHES:
        return term_truth(situation->call &&
                          reaches(situation->call, (const NameSet *)formula->named));
    default:
        return store_term(formula, situation);
    }
}

static Bounds name_bounds(const Formula *formula, const Situation *situation)
{
    Term *term = formula_term(formula, situation);
    const char *trouble =
        g_hash_table_lookup(situation->analysis->binding.troubles, formula->named);
    if (situation->doubted && formula->named == &situation->doubted->named)
        trouble = intern_printf("a function of the context %s reaches no store, and calls %s()",
                                formula->named->name, situation->run->root->function->name);
    return trouble && formula_is_membership(formula) && !term_is(term, 1)
               ? (Bounds){term, term_truth(true), trouble}
               : (Bounds){term, term, NULL};
}

Bounds formula_bounds(const Formula *formula, const Situation *situation)
{
    if (!situation->doubted && !g_hash_table_size(situation->analysis->binding.troubles)) {
        Term *term = formula_term(formula, situation);
        return (Bounds){term, term, NULL};
    }
    if (!formula->a)
        return name_bounds(formula, situation);
    Bounds a = formula_bounds(formula->a, situation);
    if (formula->kind == FORMULA_NOT)
        return (Bounds){term_not(a.maybe), term_not(a.surely), a.trouble};
    Bounds b = formula_bounds(formula->b, situation);
    const char *trouble = a.trouble ? a.trouble : b.trouble;
    if (formula->kind == FORMULA_AND)
        return (Bounds){term_and(a.surely, b.surely), term_and(a.maybe, b.maybe), trouble};
    if (formula->kind == FORMULA_OR)
        return (Bounds){term_or(a.surely, b.surely), term_or(a.maybe, b.maybe), trouble};
    return (Bounds){term_or(term_and(a.surely, b.surely), term_not(term_or(a.maybe, b.maybe))),
                    term_or(term_and(a.maybe, b.maybe), term_not(term_or(a.surely, b.surely))),
                    trouble};
}

uint64_t formula_bits(const Formula *formula, const Analysis *analysis)
{
    const Environment *environment = &analysis->program->environment;
    if (!formula)
        return 0;
    if (formula->subject == SUBJECT_NEW && formula->kind == FORMULA_FLAG)
        return formula_flag(&analysis->binding, formula)->mask;
    if (formula->subject == SUBJECT_NEW && formula->kind == FORMULA_PROPERTY) {
        uint64_t bits = 0;
        for (unsigned i = 0; i < MAX_LEVELS; i++)
            bits |= formula_property(&analysis->binding, formula)->tests[i].bits;
        return bits & ~environment->frame_mask;
    }
    if (formula->subject == SUBJECT_NEW && formula->kind == FORMULA_EMPTY)
        return ~environment->frame_mask;
    return (formula->kind == FORMULA_ALIASED ? environment->alias_mask : 0) |
           formula_bits(formula->a, analysis) | formula_bits(formula->b, analysis);
}
