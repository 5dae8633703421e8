/* Puts a set of failing cases into words: the machines, and one example. */
#include "check/analysis.h"

enum { MAX_ALTERNATIVES = 4 };

static BDD prefer(BDD cases, BDD wish)
{
    BDD narrowed = bdd_and(cases, wish);
    return narrowed == bddfalse ? cases : narrowed;
}

static BDD has_flag(Term *entry, const Flag *flag)
{
    return bit_of(term_any(entry, flag->mask), 0);
}

/* An example reads best with an entry that looks like an everyday one. */
BDD pick_witness(const Scene *scene, BDD cases)
{
    const Model *model = scene->analysis->model;
    const Ancestry *old = scene->store ? store_ancestry(scene) : NULL;
    EACH (const Flag, flag, model->flags)
        if (old && flag->letter)
            cases = prefer(cases, flag->typical ? has_flag(old->entry, flag)
                                                : bdd_not(has_flag(old->entry, flag)));
    return bdd_satone(cases);
}

static const char *join(const char *text, const char *separator, const char *more)
{
    return intern_printf("%s%s%s", text, *text && *more ? separator : "", more);
}

BDD machines_of(const Analysis *analysis, BDD cases)
{
    BDD others = bdd_support(cases);
    EACH (const Fact, fact, analysis->model->facts) {
        BDD holds = bit_of(fact->term, 0);
        if (holds > bddtrue)
            others = bdd_exist(others, bdd_support(holds));
    }
    return cases > bddtrue ? bdd_exist(cases, others) : cases;
}

/* The fewest facts, as they are in the witness, that are enough for one of the cases. */
static const char *describe_alternative(const Analysis *analysis, BDD cases, BDD witness,
                                        BDD *covered)
{
    const GPtrArray *facts = analysis->model->facts;
    BDD machines = bit_of(analysis->machines, 0);
    uint64_t kept = low_bits(facts->len);
    for (unsigned trial = facts->len + 1; trial-- > 0;) {
        uint64_t tried = trial < facts->len ? kept & ~(UINT64_C(1) << trial) : kept;
        BDD cube = machines;
        for (unsigned i = 0; i < facts->len; i++) {
            BDD fact = bit_of(((const Fact *)facts->pdata[i])->term, 0);
            if (has_bit(tried, i))
                cube = bdd_and(cube, bits_hold(fact, witness) ? fact : bdd_not(fact));
        }
        if (tried == kept || bdd_imp(cube, cases) == bddtrue) {
            kept = tried;
            *covered = cube;
        }
    }
    const char *text = "";
    for (unsigned i = 0; i < facts->len; i++) {
        const Fact *fact = facts->pdata[i];
        if (has_bit(kept, i))
            text = join(text, ", ",
                        bits_hold(bit_of(fact->term, 0), witness)
                            ? fact->named.name
                            : intern_printf("no %s", fact->named.name));
    }
    return text;
}

const char *describe_machines(const Analysis *analysis, BDD cases)
{
    cases = machines_of(analysis, cases);
    const char *text = "";
    BDD left = cases;
    for (unsigned i = 0; i < MAX_ALTERNATIVES && left != bddfalse; i++) {
        BDD covered = bddtrue;
        text =
            join(text, "; or ", describe_alternative(analysis, cases, bdd_satone(left), &covered));
        left = bdd_and(left, bdd_not(covered));
    }
    return text;
}

static const char *describe_switches(const Frame *frame, BDD cases)
{
    const char *text = "";
    const Entity *function = frame->function;
    for (uint32_t i = 0; i < MIN(function->body->parameter_count, frame->argument_count); i++) {
        const IrSlot *slot = &entity_slots(function)[i];
        BDD set =
            slot->flags & IR_BOOLEAN ? bdd_and(cases, bit_of(frame->arguments[i].term, 0)) : -1;
        if (set == cases || set == bddfalse)
            text = join(text, ", ",
                        intern_printf("%s is %s", entity_string(function, slot->name),
                                      set == cases ? "true" : "false"));
    }
    return text;
}

/* Shows each everyday flag, as its letter or as dashes, and the others where they are set. */
static void describe_entries(const Scene *scene, BDD witness, Cause *cause)
{
    const Ancestry *old = store_ancestry(scene);
    Term *before = old && bits_hold(bit_of(old->exists, 0), witness) ? old->entry : NULL;
    cause->after = "";
    cause->before = before ? "" : NULL;
    EACH (const Flag, flag, scene->analysis->model->flags) {
        if (!flag->letter || !flag->mask)
            continue;
        bool was = before && bits_hold(has_flag(before, flag), witness);
        bool is = bits_hold(has_flag(scene->store->value.term, flag), witness);
        if (!flag->typical && !was && !is)
            continue;
        const char *dashes = intern_printf("%.*s", (int)strlen(flag->letter), "--------");
        cause->after = join(cause->after, " ", is ? flag->letter : dashes);
        if (before)
            cause->before = join(cause->before, " ", was ? flag->letter : dashes);
    }
}

Cause describe_cause(const Scene *scene, const Check *check, BDD cases)
{
    Cause cause = {0};
    TraceRequest request = {&scene->run->arena, &scene->analysis->program->environment,
                            pick_witness(scene, cases), NULL,
                            check->filter ? check->filter->entity : NULL};
    for (unsigned i = 0; check->explained[i]; i++) {
        const Flag *flag = (const Flag *)check->explained[i]->named;
        request.name = flag->macro;
        cause.traces[i] =
            trace_bit(&request, subject_value(check->explained[i], scene), lowest_bit(flag->mask));
        cases = prefer(cases, cause.traces[i].choices);
    }
    cause.when = describe_machines(scene->analysis, cases);
    Point site = scene->store ? store_site(scene->analysis->program, scene->store) : (Point){0};
    if (site.frame)
        cause.when = join(cause.when, ", ", describe_switches(site.frame, cases));
    if (scene->phase->functions)
        cause.when = join(cause.when, ", ", "early in the boot");
    if (!*cause.when)
        cause.when = "always";
    if (scene->store)
        describe_entries(scene, request.witness, &cause);
    return cause;
}
