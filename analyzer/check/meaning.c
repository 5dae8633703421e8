/* What each name in a formula means, as a one-bit term. */
#include "check/analysis.h"

bool is_accessor(const Program *program, const Entity *function)
{
    if (function->unit->is_model)
        return true;
    if (!entity_in_header(function))
        return false;
    bool knows_entries = function->may_store;
    for (uint32_t i = 0; i < function->body->slot_count; i++) {
        const IrSlot *slot = &entity_slots(function)[i];
        if (i < function->body->parameter_count &&
            value_role(program, slot->kind, slot->flags) == ROLE_ENTRY)
            return true;
        knows_entries |= is_flag_role(program->environment.roles[slot->kind]);
    }
    return !knows_entries;
}

Point store_site(const Program *program, const Store *store)
{
    Point point = store->point;
    while (point.frame && is_accessor(program, point.frame->function))
        point = (Point){point.frame->caller, point.frame->call};
    return point;
}

static bool is_slot(const Entity *field)
{
    return field && field->traits & TRAIT_SLOT;
}

/* The address space is the one that the accessor, or the function that calls it, is given. */
bool is_private(const Scene *scene)
{
    const Program *program = scene->analysis->program;
    if (is_slot(scene->store->field) || (scene->entry && is_slot(origin_of(scene->entry)->entity)))
        return true;
    const Frame *site = store_site(program, scene->store).frame;
    for (const Frame *frame = scene->frame; frame && site && frame != site->caller;
         frame = frame->caller) {
        const IrSlot *slots = entity_slots(frame->function);
        for (uint32_t i = 0; i < MIN(frame->function->body->parameter_count, frame->argument_count);
             i++) {
            if (target_role(program, slots[i].kind, slots[i].flags) != ROLE_SPACE ||
                term_is(frame->arguments[i].term, 0))
                continue;
            const Entity *space = addressed_entity(frame->arguments[i].term);
            return !space ||
                   !g_ptr_array_find(scene->analysis->model->kernel_spaces, space->name, NULL);
        }
    }
    return false;
}

const Ancestry *store_ancestry(const Scene *scene)
{
    const Ancestry *ancestry =
        value_ancestry(scene->store->value, ~scene->analysis->program->environment.frame_mask);
    /* Flags from a slot are a protection for a new entry, not an entry that is being changed. */
    const Origin *origin = ancestry ? origin_of(ancestry->entry) : NULL;
    return origin && is_slot(origin->entity) && origin->entity != scene->store->field ? NULL
                                                                                      : ancestry;
}

Value subject_value(const Formula *flag, const Scene *scene)
{
    switch (flag->subject) {
    case SUBJECT_NEW:
        return scene->store->value;
    case SUBJECT_ENTRY:
        return value_plain(scene->entry);
    case SUBJECT_LOST:
        return value_plain(scene->loss->lost);
    case SUBJECT_STATE:
        return *(const Value *)g_hash_table_lookup(scene->phase->state, flag->state->entity);
    default: {
        const Ancestry *old = store_ancestry(scene);
        return value_plain(
            old ? term_choose(old->exists, old->entry, term_constant(0, old->entry->width))
                : term_constant(0, 64));
    }
    }
}

static bool is_level(const Scene *scene, IrKind kind, const char *level)
{
    const TypeGroup *type = kind ? scene->analysis->model->kind_groups->pdata[kind - 1] : NULL;
    return type && type->named.name == level;
}

static Term *was_read_at(const Scene *scene, Term *entry, const char *level)
{
    if (entry->op == TERM_CHOOSE)
        return term_choose(entry->c, was_read_at(scene, entry->a, level),
                           was_read_at(scene, entry->b, level));
    return term_truth(term_is_class(entry, SYMBOL_ENTRY) &&
                      is_level(scene, origin_of(entry)->kind, level));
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

static Term *store_term(const Formula *formula, const Scene *scene)
{
    const Environment *environment = &scene->analysis->program->environment;
    const Store *store = scene->store;
    const Ancestry *old = store_ancestry(scene);
    switch (formula->kind) {
    case FORMULA_ALIASED:
        return term_any(value_aliased(environment, store->value), environment->alias_mask);
    case FORMULA_DERIVED:
        return old ? old->exists : term_truth(false);
    case FORMULA_IN_PLACE:
        return term_truth(old && old->entry == store->replaced);
    case FORMULA_PRIVATE:
        return term_truth(is_private(scene));
    case FORMULA_SAVED:
        return term_truth(store->field != NULL);
    case FORMULA_LEVEL:
        return term_truth(is_level(scene, store->kind, formula->named->name));
    case FORMULA_FROM_LEVEL:
        return old ? term_and(old->exists, was_read_at(scene, old->entry, formula->named->name))
                   : term_truth(false);
    case FORMULA_SLOT:
        return term_truth(is_slot(origin_of(scene->entry)->entity));
    case FORMULA_TRUNCATED:
        return term_truth(store->value.flow && store->value.flow->is_truncated);
    case FORMULA_VIA:
    case FORMULA_CHANGED_BY:
        return value_passes(environment, store->value, ((const NameSet *)formula->named)->names,
                            formula->kind == FORMULA_CHANGED_BY);
    case FORMULA_PLAIN_FRAME:
        return has_plain_frame(scene->run, store->value.term);
    case FORMULA_ORS:
        return formula->named->missing ? term_truth(false)
                                       : value_ors(environment, store->value,
                                                   ((const StateVariable *)formula->named)->entity);
    default:
        return formula->named->missing
                   ? term_truth(false)
                   : value_erases_alias(environment, store->value,
                                        ((const StateVariable *)formula->named)->entity);
    }
}

static Term *connective_term(const Formula *formula, const Scene *scene)
{
    Term *first = formula_term(formula->a, scene);
    switch (formula->kind) {
    case FORMULA_NOT:
        return term_not(first);
    case FORMULA_AND:
        return term_is(first, 0) ? first : term_and(first, formula_term(formula->b, scene));
    case FORMULA_OR:
        return term_is(first, 1) ? first : term_or(first, formula_term(formula->b, scene));
    default:
        return term_not(term_binary(IR_XOR, false, first, formula_term(formula->b, scene)));
    }
}

Term *formula_term(const Formula *formula, const Scene *scene)
{
    if (formula->a)
        return connective_term(formula, scene);
    if (scene->left_out && formula->named == &scene->left_out->named)
        return term_truth(false);
    switch (formula->kind) {
    case FORMULA_TRUE:
        return term_truth(true);
    case FORMULA_FACT:
        return ((const Fact *)formula->named)->term;
    case FORMULA_LAST:
        return term_truth(!scene->phase->functions);
    case FORMULA_FLAG:
        return term_any(subject_value(formula, scene).term, ((const Flag *)formula->named)->mask);
    case FORMULA_EMPTY:
        return term_not(term_any(subject_value(formula, scene).term, UINT64_MAX));
    case FORMULA_CONTEXT:
        return term_truth(is_within(scene, (const NameSet *)formula->named));
    case FORMULA_LOST_BY:
        return term_truth(scene->loss->kind == formula->loss);
    case FORMULA_CALL:
        return term_truth(
            pattern_occurs(((const NameSet *)formula->named)->pattern, scene->call->callee->name));
    case FORMULA_REACHES:
        return term_truth(reaches(scene->call, (const NameSet *)formula->named));
    default:
        return store_term(formula, scene);
    }
}

static Bounds leaf_bounds(const Formula *formula, const Scene *scene)
{
    Term *term = formula_term(formula, scene);
    const char *trouble = g_hash_table_lookup(scene->analysis->binding.troubles, formula->named);
    if (scene->doubted && formula->named == &scene->doubted->named)
        trouble = intern_printf("a function of the context %s reaches no store, and calls %s()",
                                formula->named->name, scene->run->root->function->name);
    return trouble && formula_is_membership(formula) && !term_is(term, 1)
               ? (Bounds){term, term_truth(true), trouble}
               : (Bounds){term, term, NULL};
}

Bounds formula_bounds(const Formula *formula, const Scene *scene)
{
    if (!scene->doubted && !g_hash_table_size(scene->analysis->binding.troubles)) {
        Term *term = formula_term(formula, scene);
        return (Bounds){term, term, NULL};
    }
    if (!formula->a)
        return leaf_bounds(formula, scene);
    Bounds a = formula_bounds(formula->a, scene);
    if (formula->kind == FORMULA_NOT)
        return (Bounds){term_not(a.maybe), term_not(a.surely), a.trouble};
    Bounds b = formula_bounds(formula->b, scene);
    const char *trouble = a.trouble ? a.trouble : b.trouble;
    if (formula->kind == FORMULA_AND)
        return (Bounds){term_and(a.surely, b.surely), term_and(a.maybe, b.maybe), trouble};
    if (formula->kind == FORMULA_OR)
        return (Bounds){term_or(a.surely, b.surely), term_or(a.maybe, b.maybe), trouble};
    return (Bounds){term_or(term_and(a.surely, b.surely), term_not(term_or(a.maybe, b.maybe))),
                    term_or(term_and(a.maybe, b.maybe), term_not(term_or(a.surely, b.surely))),
                    trouble};
}
