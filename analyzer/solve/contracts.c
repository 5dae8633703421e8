#include "solve/contracts.h"

#include "bind/meaning.h"
#include "bind/mentions.h"
#include "bind/probe.h"
#include "explain/draft.h"
#include "solve/judge.h"

static bool enter_subject(G_GNUC_UNUSED Run *run, const Call *call, void *check)
{
    return call->callee->body &&
           (entity_in_header(call->callee) || call->callee->declared.flags & IR_PRIVATE ||
            g_ptr_array_find(((const Check *)check)->about, call->callee->name, NULL));
}

static const char *name_bits(const Binding *binding, uint64_t bits)
{
    const char *names = "";
    uint64_t named = 0;
    EACH (const BoundFlag, flag, binding->flags) {
        const char *name = flag->mask & bits & ~named ? flag->spelling : "";
        EACH (const BoundFlag, other, binding->flags)
            if (*name && other != flag && other->mask == flag->mask)
                name = join_text(name, " or ", other->spelling);
        names = join_text(names, ", ", name);
        named |= flag->mask;
    }
    bits &= ~named;
    if (bits & (bits - 1))
        return join_text(names, ", ", intern_printf("bits %#" G_GINT64_MODIFIER "x", bits));
    return join_text(names, ", ", bits ? intern_printf("bit %u", lowest_bit(bits)) : "");
}

const Entity *find_entered(const Run *run, const char *name)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, run->entered);
    for (void *function; g_hash_table_iter_next(&each, &function, NULL);)
        if (((const Entity *)function)->name == name)
            return function;
    return NULL;
}

/* The masks that the function names are the likely cause. */
static void describe_masks(const Analysis *analysis, const Entity *function, uint64_t bits,
                           Finding *finding)
{
    const IrInstr *code = entity_code(function);
    g_autoptr(GPtrArray) told = g_ptr_array_new();
    for (const IrInstr *instr = code; instr < code + function->body->instr_count; instr++) {
        const char *name = entity_string(function, instr->name);
        if (instr->op != IR_CONST || !instr->kind || !(instr->imm & (instr->imm - 1)) || !*name ||
            g_ascii_isdigit(*name))
            continue;
        Where where = program_where(analysis->program, function, instr->position);
        const Mention *definition = find_macro(analysis, name);
        if (!definition || !add_unique(told, definition))
            continue;
        add_note(finding->macros, mention_where(analysis, definition), definition->macro);
        add_note(finding->trace, mention_where(analysis, definition),
                 intern_printf("%s is defined here", name));
        add_note(finding->trace, where,
                 intern_printf("%s is used here, and decides about %s", name,
                               name_bits(&analysis->binding, bits)));
    }
}

/* At the first function that it is about and that ran, or else at the first macro that the build
 * has. */
static void place(const Analysis *analysis, const Run *run, const Check *check, uint64_t bits,
                  Finding *finding)
{
    EACH (const char, name, check->about) {
        const Entity *function = find_entered(run, name);
        const Mention *macro = function ? NULL : find_macro(analysis, name);
        if (function) {
            finding->where = program_where(analysis->program, function, function->body->position);
            if (bits)
                describe_masks(analysis, function, bits, finding);
        } else if (macro) {
            finding->where = mention_where(analysis, macro);
        } else {
            continue;
        }
        break;
    }
    if (!finding->where.file)
        finding->where = (Where){check->at.file, "", check->at.line, 1};
    EACH (const char, name, check->about) {
        const Entity *function = find_entered(run, name);
        Where where = function
                          ? program_where(analysis->program, function, function->body->position)
                          : finding->where;
        if (where_compare(&where, &finding->where))
            add_note(finding->trace, where, intern_printf("%s() has a part in it", name));
    }
    if (bits)
        add_note(finding->trace, finding->where,
                 intern_printf("the result is wrong in %s", name_bits(&analysis->binding, bits)));
}

static bool is_only_declared(const Analysis *analysis, const Check *check)
{
    const Entity *subject = program_find(analysis->program, "", check->about->pdata[0]);
    return subject && !subject->body;
}

bool turn_off_if_unbuilt(const Analysis *analysis, const Run *run, const Check *check)
{
    bool is_unbuilt = (is_only_declared(analysis, check) && !analysis->build->lacks_source) ||
                      (!run->result.term && !run->exhausted);
    if (is_unbuilt)
        ((BoundCheck *)analysis->binding.checks->pdata[check->index])->lacks =
            intern_printf("working %s()", (const char *)check->about->pdata[0]);
    return is_unbuilt;
}

Run *run_contract(const Analysis *analysis, const Check *check, uint64_t zeros)
{
    const Phase *last = analysis->phases->pdata[0];
    return run_function(analysis->program, find_probe(analysis, check->code),
                        &(RunOptions){.state = last->state,
                                      .any_arguments = true,
                                      .is_alone = true,
                                      .unrolls_all = true,
                                      .zeros = zeros,
                                      .hook = enter_subject,
                                      .hook_data = (void *)check});
}

static void set_verdict(const Analysis *analysis, const Check *check, const char *verdict)
{
    ((BoundCheck *)analysis->binding.checks->pdata[check->index])->verdict = verdict;
}

Draft *report_broken(const Analysis *analysis, const Run *run, const Check *check, uint64_t bits,
                     const Named *property)
{
    Draft *draft = draft_new(check);
    draft->finding->spelling = check->about->pdata[0];
    place(analysis, run, check, bits, draft->finding);
    g_ptr_array_add(analysis->drafts, draft);
    g_array_append_vals(analysis->broken_contracts,
                        &(BrokenContract){check, draft->finding, property}, 1);
    set_verdict(analysis, check, "violated");
    return draft;
}

void report_unbroken(const Analysis *analysis, const Run *run, const Check *check,
                     const char *doubt)
{
    if (!doubt && (run->exhausted || !run->result.term))
        doubt = "code that was not followed";
    set_verdict(analysis, check, doubt ? intern_printf("unknown: %s", doubt) : "proved");
    /* A module that has only the headers cannot be asked about the kernel's C files. */
    if (doubt && !(analysis->build->lacks_source && is_only_declared(analysis, check)))
        add_note(analysis->results->limits, (Where){0},
                 intern_printf("%s is undecided for %s", check->rule->id,
                               (const char *)check->about->pdata[0]));
}

static void try_contract(const Analysis *analysis, const Check *check)
{
    const Phase *last = analysis->phases->pdata[0];
    g_autoptr(Run) run = run_contract(analysis, check, 0);
    Store result = {.value = run->result, .guard = run->returns};
    Situation situation = {.analysis = analysis, .run = run, .phase = last, .store = &result};
    Machines machines = {0};
    uint64_t wrong = 0, undecided = 0;
    for (unsigned bit = 0; run->result.term && bit < run->result.term->width; bit++) {
        Judgment judgment = judge_machines(
            &situation, UINT64_C(1) << bit,
            term_and(formula_term(check->when, &situation), term_bit(run->result.term, bit)),
            (Machines){0});
        machines = machines_either(machines, judgment.certain);
        wrong |= (uint64_t)machines_any(judgment.certain) << bit;
        undecided |= (uint64_t)machines_any(judgment.doubtful) << bit;
    }
    if (wrong)
        report_broken(analysis, run, check, wrong, NULL)->machines = machines;
    else
        report_unbroken(analysis, run, check, undecided ? "values that are not known" : NULL);
}

void check_contracts(Analysis *analysis)
{
    uint64_t frame = set_frame_mask(analysis, 0);
    EACH (const Rule, rule, analysis->model->rules)
        EACH (const Check, check, rule->checks)
            if (check_applies(&analysis->binding, check, ON_CONTRACT) &&
                find_probe(analysis, check->code))
                try_contract(analysis, check);
    set_frame_mask(analysis, frame);
}
