#include "bind/probe.h"

#include "bind/gather.h"
#include "bind/troubles.h"
#include "eval/run.h"

static const char *probe_name(const char *code)
{
    return intern_printf("pteflow_probe_%016" G_GINT64_MODIFIER "x", digest_text(0, code));
}

static const char *as_function(const char *expression)
{
    return intern_printf("unsigned long long LEAF(void) { return (%s); }", expression);
}

static void write_probe(GString *text, const char *code)
{
    if (strstr(text->str, probe_name(code)))
        return;

    g_string_append_printf(text, "#undef LEAF\n#define LEAF %s\n%s\n", probe_name(code), code);
}

static char *write_probes(const Analysis *analysis, const GPtrArray *expressions)
{
    const Model *model = analysis->model;
    GString *text = g_string_new(NULL);
    EACH (const char, header, model->includes)
        g_string_append_printf(text, "#if __has_include(<%s>)\n#include <%s>\n#endif\n", header,
                               header);
    for (unsigned i = 0; i < analysis->binding.names->len; i++) {
        const BoundName *bound = &g_array_index(analysis->binding.names, BoundName, i);
        const char *usual = bound->name->spellings->pdata[0];
        if (bound->spelling && bound->spelling != usual)
            g_string_append_printf(text, "#define %s %s\n", usual, bound->spelling);
    }
    write_probe(text, as_function(model->frame_mask));
    if (model->alias_value)
        write_probe(text, as_function(model->alias_value));
    EACH (const Flag, flag, model->flags)
        write_probe(text, as_function(flag->macro));
    EACH (const Fact, fact, model->facts) {
        EACH (const char, test, fact->tests)
            write_probe(text, as_function(test));
        EACH (const char, test, fact->other_tests)
            write_probe(text, as_function(test));
    }
    EACH (const Property, property, model->properties)
        for (unsigned i = 0; i < MAX_LEVELS && property->codes[i]; i++)
            EACH (const char, code, property->codes[i])
                write_probe(text, code);
    EACH (const BoundSubstitute, bound, analysis->binding.substitutes)
        write_probe(text, bound->substitute->code);
    EACH (const Rule, rule, model->rules)
        EACH (const Check, check, rule->checks)
            if (check->code)
                write_probe(text, check->code);
    EACH (const char, expression, expressions)
        write_probe(text, as_function(expression));
    return g_string_free(text, false);
}

Entity *find_probe(const Analysis *analysis, const char *code)
{
    Entity *probe = program_find(analysis->program, "", probe_name(code));
    return probe && probe->body && !(probe->body->flags & IR_BROKEN) ? probe : NULL;
}

bool enter_all(G_GNUC_UNUSED Run *run, G_GNUC_UNUSED const Call *call, G_GNUC_UNUSED void *data)
{
    return true;
}

Term *probe_result(const Analysis *analysis, const char *code)
{
    Entity *probe = find_probe(analysis, code);
    if (!probe)
        return NULL;
    g_autoptr(Run) run = run_function(analysis->program, probe, &(RunOptions){.hook = enter_all});
    return run->result.term;
}

Term *probed_term(const Analysis *analysis, const char *expression)
{
    return expression ? probe_result(analysis, as_function(expression)) : NULL;
}

bool probed_number(const Analysis *analysis, const char *expression, uint64_t *number)
{
    const Term *term = probed_term(analysis, expression);
    if (term && term_is_constant(term))
        *number = term->ones;
    return term && term_is_constant(term);
}

/* A probe's code starts on the line after its name. */
static const char *problem_of(const IrUnit *ir, const char *text, const char *code)
{
    unsigned line = 2;
    for (const char *name = strstr(text, probe_name(code)); text < name; text++)
        line += *text == '\n';
    unsigned last = line;
    for (; *code; code++)
        last += *code == '\n';
    for (const IrProblem *problem = ir->problems; problem < ir->problems + ir->problems_count;
         problem++)
        if (problem->position.line >= line && problem->position.line <= last)
            return ir_string(ir, problem->message);
    return NULL;
}

static const char *undeclared_name(const char *problem)
{
    return problem
               ? first_group("(?:undeclared|implicit declaration of|unknown type) \\w+ '(\\w+)'",
                             problem)
               : NULL;
}

/* A contract on helpers or flags that this build lacks is off. So is one with a level whose helper
 * takes other arguments here. Any other error is the rule's. */
static void vet_contract(Analysis *analysis, BoundCheck *bound, const char *problem)
{
    const Check *check = bound->check;
    bound->undeclared = undeclared_name(problem);
    miss_declaration(analysis, bound->undeclared, check->at);
    if (!bound->undeclared && check->level && problem &&
        text_matches("^too (many|few) arguments", problem))
        bound->undeclared =
            intern_printf("%s() with these arguments", (const char *)check->about->pdata[0]);
    if (!bound->undeclared && !find_probe(analysis, check->code))
        add_note(analysis->results->failures, (Where){check->at.file, NULL, check->at.line, 1},
                 intern_printf("the code of a contract does not compile: %s",
                               problem ? problem : "it defines no LEAF"));
}

static void put_in_place(const Analysis *analysis, const BoundSubstitute *bound)
{
    const Substitute *substitute = bound->substitute;
    Entity *function = find_probe(analysis, substitute->code);
    Replacing which = substitute->is_for_assembly ? REPLACE_ASSEMBLY : REPLACE_ALL;
    for (unsigned i = 0; function && i < substitute->names->len; i++) {
        const char *name = substitute->names->pdata[i];
        program_replace(analysis->program, name, function,
                        bound->is_stub ? REPLACE_MISSING : which);
        /* The module's own function of that name must be there first. */
        if (bound->is_stub)
            loader_want_definition(analysis->loader, name);
    }
}

const BoundSubstitute *find_stub(const Analysis *analysis, const char *name)
{
    const BoundSubstitute *last = NULL;
    EACH (const BoundSubstitute, bound, analysis->binding.substitutes)
        if (bound->is_stub && g_ptr_array_find(bound->substitute->names, name, NULL))
            last = bound;
    return last;
}

bool compile_probes(Analysis *analysis, const GPtrArray *expressions, GError **error)
{
    g_autofree char *text = write_probes(analysis, expressions);
    g_autoptr(GPtrArray) batch = loader_run_text(analysis->loader, text);
    EACH (const Parsed, parsed, batch) {
        if (!parsed->ir)
            return fail(error, "cannot parse the kernel's headers: %s", parsed->failure);
        const IrProblem *problem = parsed->ir->problems;
        if (parsed->is_prelude && parsed->ir->problems_count)
            return fail(
                error, "the kernel's headers do not parse: %s:%u: %s",
                build_relative(analysis->build, ir_string(parsed->ir, problem->position.file)),
                problem->position.line, ir_string(parsed->ir, problem->message));
        take_in(analysis, parsed)->is_model = !parsed->is_prelude;
    }
    const IrUnit *probes = ((const Parsed *)batch->pdata[batch->len - 1])->ir;
    EACH (const Flag, flag, analysis->model->flags)
        miss_declaration(analysis,
                         undeclared_name(problem_of(probes, text, as_function(flag->macro))),
                         flag->named.at);
    EACH (BoundFact, bound, analysis->binding.facts)
        bound->undeclared =
            undeclared_name(problem_of(probes, text, as_function(bound->fact->tests->pdata[0])));
    EACH (BoundProperty, bound, analysis->binding.properties)
        if (bound->property->codes[0])
            bound->lacks =
                undeclared_name(problem_of(probes, text, bound->property->codes[0]->pdata[0]));
    EACH (BoundSubstitute, bound, analysis->binding.substitutes)
        if (!(bound->problem = problem_of(probes, text, bound->substitute->code)))
            put_in_place(analysis, bound);
    EACH (BoundCheck, bound, analysis->binding.checks)
        if (bound->check->code)
            vet_contract(analysis, bound, problem_of(probes, text, bound->check->code));
    gather(analysis);
    return true;
}
