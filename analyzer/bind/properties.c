#include "bind/properties.h"

#include "bind/probe.h"
#include "bind/troubles.h"

typedef struct {
    PropertyTest *test;
    const Origin *stranger;
} Examination;

static void note_source(Term *term, uint64_t bits, void *data)
{
    Examination *examination = data;
    if (term == examination->test->entry)
        examination->test->bits |= bits;
    else if (term_is_class(term, SYMBOL_OPAQUE))
        examination->stranger = origin_of(term);
}

static void examine(void *data)
{
    Examination *examination = data;
    Term *value = examination->test->value;
    for (unsigned bit = 0; bit < value->width; bit++) {
        const GArray *support = bits_support(bit_of(value, bit));
        for (unsigned i = 0; i < support->len; i++) {
            const Atom *atom = bits_atom(g_array_index(support, int, i));
            note_source(atom->term, UINT64_C(1) << atom->bit, examination);
        }
    }
}

/* A test that depends on more than the entry and the machine could go either way each time. */
static void run_test(const Analysis *analysis, const Property *property, PropertyTest *test)
{
    g_autoptr(Run) run = run_function(analysis->program, test->function,
                                      &(RunOptions){.any_arguments = true, .hook = enter_all});
    *test = (PropertyTest){test->function, run->root->arguments[0].term, run->result.term, 0};
    Examination examination = {.test = test};
    if (test->value && bits_run(examine, &examination) && !examination.stranger)
        return;
    add_note(analysis->results->limits, (Where){0},
             intern_printf("the checks on %s are off in part: its test depends on %s",
                           property->called,
                           examination.stranger ? examination.stranger->what : "too much"));
    *test = (PropertyTest){0};
}

static void bind_property(Analysis *analysis, BoundProperty *bound)
{
    const Property *property = bound->property;
    bool is_told = false;
    for (unsigned level = 0; level < MAX_LEVELS && property->codes[level]; level++) {
        PropertyTest *test = &bound->tests[level];
        for (unsigned i = 0; !test->function && i < property->codes[level]->len; i++)
            test->function = find_probe(analysis, property->codes[level]->pdata[i]);
        if (test->function && !property->space_type)
            run_test(analysis, property, test);
        is_told |= test->function != NULL;
    }
    if (!is_told)
        miss_declaration(analysis, bound->lacks, property->named.at);
    if (is_told || !bound->lacks)
        bound->lacks = is_told ? NULL : intern_printf("test of %s", property->called);
}

void bind_properties(Analysis *analysis)
{
    uint64_t frame = set_frame_mask(analysis, 0);
    EACH (BoundProperty, bound, analysis->binding.properties)
        bind_property(analysis, bound);
    set_frame_mask(analysis, frame);
}

const PropertyTest *property_test(const Analysis *analysis, const BoundProperty *bound, IrKind kind)
{
    /* A protection is in the format of the lowest level. */
    unsigned level = 0;
    bool has_level =
        analysis->program->environment.roles[kind] == ROLE_PROTECTION ||
        g_ptr_array_find(analysis->model->levels, level_of(analysis->model, kind), &level);
    return has_level && bound->tests[level].value ? &bound->tests[level] : NULL;
}

Term *property_of_entry(const Analysis *analysis, const BoundProperty *bound, IrKind kind,
                        Term *entry)
{
    const PropertyTest *test = property_test(analysis, bound, kind);
    return test ? term_substitute(test->value, test->entry,
                                  term_resize(entry, false, test->entry->width))
                : term_constant(0, 64);
}

Term *property_of_space(const Situation *situation, const BoundProperty *bound)
{
    Entity *test = bound->tests[0].function;
    for (const Invocation *invocation = situation->invocation; test && invocation;
         invocation = invocation->caller) {
        const IrSlot *slots = entity_slots(invocation->function);
        unsigned count =
            MIN(invocation->function->body->parameter_count, invocation->argument_count);
        for (unsigned i = 0; i < count; i++) {
            if (slots[i].kind != entity_slots(test)->kind || !(slots[i].flags & IR_TARGET))
                continue;
            Term *value = run_apply(situation->run, test, invocation->arguments[i]).term;
            return value ? value : term_constant(0, 64);
        }
    }
    return term_constant(0, 64);
}
