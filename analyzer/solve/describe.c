#include "solve/describe.h"

#include "bind/contexts.h"
#include "bind/probe.h"

static ModelPart *add_part(const Analysis *analysis, const char *kind, const Named *named,
                           bool is_missing)
{
    ModelPart *part = results_add_part(analysis->results, kind, named->name);
    const char *trouble = g_hash_table_lookup(analysis->binding.troubles, named);
    part->state = is_missing ? PART_ABSENT : PART_BOUND;
    if (trouble)
        *part = (ModelPart){kind, named->name, PART_BROKEN, trouble, part->places, part->excused};
    return part;
}

static Where definition_of(const Analysis *analysis, const Entity *entity)
{
    return program_where(analysis->program, entity, entity->body->position);
}

/* A name that stands in several groups has one row. */
static void describe_names(const Analysis *analysis)
{
    g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < analysis->binding.names->len; i++) {
        const BoundName *bound = &g_array_index(analysis->binding.names, BoundName, i);
        char *name = bound->name->spellings->pdata[0];
        ModelPart *part = g_hash_table_lookup(rows, name);
        if (!part) {
            part = results_add_part(analysis->results, "name", name);
            part->state = PART_ABSENT;
            g_hash_table_insert(rows, name, part);
        }
        if (bound->spelling && part->state == PART_ABSENT) {
            part->state = PART_BOUND;
            add_note(part->places, bound->where, bound->spelling);
        }
        if (bound->trouble) {
            part->state = PART_BROKEN;
            part->detail = bound->trouble;
        }
    }
}

static void describe_values(const Analysis *analysis)
{
    const Binding *binding = &analysis->binding;
    EACH (const BoundFlag, bound, binding->flags) {
        ModelPart *part = add_part(analysis, "flag", &bound->flag->named, bound->is_missing);
        if (part->state == PART_BOUND)
            part->detail = intern_printf("%#" G_GINT64_MODIFIER "x", bound->mask);
    }
    EACH (const BoundFact, bound, binding->facts) {
        ModelPart *part = add_part(analysis, "fact", &bound->fact->named, bound->is_missing);
        const char *const DETAILS[2][2] = {{"", "never"}, {"always", "on some machines"}};
        if (part->state == PART_BOUND)
            part->detail =
                DETAILS[machines_any(machines_where(&analysis->all_machines, bound->term))]
                       [machines_any(
                           machines_where(&analysis->all_machines, term_not(bound->term)))];
    }
    EACH (const BoundProperty, bound, binding->properties) {
        ModelPart *part = add_part(analysis, "property", &bound->property->named, bound->lacks);
        for (unsigned i = 0; part->state != PART_BROKEN && i < analysis->model->levels->len; i++)
            if (bound->tests[i].value)
                part->detail =
                    join_text(part->detail, ", ",
                              intern_printf("%s %#" G_GINT64_MODIFIER "x",
                                            (const char *)analysis->model->levels->pdata[i],
                                            bound->tests[i].bits));
    }
    EACH (const BoundState, bound, binding->states) {
        ModelPart *part = add_part(analysis, "state", &bound->state->named, bound->is_missing);
        if (part->state == PART_BOUND)
            add_note(part->places, definition_of(analysis, bound->entity), bound->state->variable);
    }
}

static void describe_substitute(const Analysis *analysis, const Substitute *substitute)
{
    const Entity *code = find_probe(analysis, substitute->code);
    ModelPart *part = results_add_part(analysis->results, "leaf", substitute->names->pdata[0]);
    g_autoptr(GPtrArray) replaced = g_ptr_array_new();
    EACH (const Entity, entity, analysis->program->entities)
        if (code && entity != code && (entity->body == code->body || entity->reader == code) &&
            add_unique(replaced, entity->name))
            part->detail = join_text(part->detail, ", ", entity->name);
    part->state = replaced->len ? PART_BOUND : PART_ABSENT;
}

static void describe_set(const Analysis *analysis, const char *kind, const NameSet *set,
                         GHashTable *enclosing)
{
    ModelPart *part = add_part(analysis, kind, &set->named, false);
    EACH (Entity, entity, analysis->program->entities) {
        if (!entity->body || entity->class != ENTITY_FUNCTION || !is_member(set, entity))
            continue;
        /* A pattern matches many functions that were never meant to store. */
        bool is_idle = enclosing && !g_hash_table_contains(enclosing, entity);
        if (!is_idle || g_ptr_array_find(set->names, entity->name, NULL))
            add_note(part->places, definition_of(analysis, entity),
                     intern_printf("%s()%s", entity->name,
                                   is_idle ? ", in which no store was met" : ""));
    }
    for (unsigned i = 0; set->files && i < set->files->len; i++)
        EACH (const char, file, analysis->results->files)
            if (pattern_occurs(set->file_pattern, file))
                add_note(part->places, (Where){.file = file}, "the whole file");
    for (unsigned i = 0; i < analysis->excuses->len; i++) {
        const Excuse *excuse = &g_array_index(analysis->excuses, Excuse, i);
        if (excuse->set == set)
            add_note(part->excused, excuse->site, excuse->rule);
    }
    sort_notes(part->places);
    sort_notes(part->excused);
    if (part->state == PART_BOUND && !part->places->len && !part->excused->len)
        part->state = PART_ABSENT;
}

static void describe_rule(const Analysis *analysis, const Rule *rule)
{
    ModelPart *part = results_add_part(analysis->results, "rule", rule->id);
    unsigned on = 0;
    EACH (const Check, check, rule->checks) {
        const BoundCheck *bound = bound_check(&analysis->binding, check);
        on += !bound->lacks && !bound->doubt;
        if (bound->doubt)
            part->state = PART_BROKEN;
    }
    if (!on && part->state == PART_BOUND)
        part->state = PART_ABSENT;
    part->detail = intern_printf("%u of %u checks", on, rule->checks->len);
}

static void describe_contract(const Analysis *analysis, const BoundCheck *bound)
{
    const Check *check = bound->check;
    ModelPart *part = results_add_part(analysis->results, "contract", check->about->pdata[0]);
    const char *why = bound->lacks ? intern_printf("this build has no %s", bound->lacks)
                                   : "this build has no such mark";
    part->state = bound->verdict ? PART_BOUND : PART_ABSENT;
    part->detail = intern_printf("%s: %s", check->rule->id, bound->verdict ? bound->verdict : why);
    if (bound->doubt) {
        part->state = PART_BROKEN;
        part->detail = bound->doubt;
    }
}

void describe_model(const Analysis *analysis, GHashTable *enclosing)
{
    const Model *model = analysis->model;
    describe_names(analysis);
    describe_values(analysis);
    EACH (const Substitute, substitute, model->substitutes)
        describe_substitute(analysis, substitute);
    EACH (const NameSet, context, model->contexts)
        describe_set(analysis, "context", context, enclosing);
    EACH (const NameSet, helper, model->helpers)
        describe_set(analysis, "helper", helper, NULL);
    EACH (const NameSet, operation, model->operations)
        describe_set(analysis, "operation", operation, NULL);
    EACH (const BoundCheck, bound, analysis->binding.checks)
        if (bound->check->code)
            describe_contract(analysis, bound);
    EACH (const Rule, rule, model->rules)
        if (rule->checks->len)
            describe_rule(analysis, rule);
}
