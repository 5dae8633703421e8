#include "solve/conversions.h"

#include "bind/cases.h"
#include "bind/meaning.h"
#include "explain/draft.h"
#include "explain/trace.h"

typedef struct {
    const Situation *situation;
    const Check *check;
    Machines machines;
    const BoundFlag *lost;
} LossSearch;

/* Flags that are not known may be any: the conversion is wrong for whoever passes them. */
static void find_lost_flag(void *data)
{
    LossSearch *search = data;
    const Situation *situation = search->situation;
    Term *lost = situation->loss->lost;
    BDD cases = reachable_cases(
        situation,
        bit_of(term_and(formula_term(search->check->when, situation), term_any(lost, UINT64_MAX)),
               0),
        situation->loss->guard);
    search->lost = NULL;
    EACH (const BoundFlag, flag, situation->analysis->binding.flags)
        if (!search->lost && bdd_and(cases, bit_of(term_any(lost, flag->mask), 0)) != bddfalse)
            search->lost = flag;
    search->machines = machines_having(&situation->analysis->all_machines, cases);
}

static Draft *describe_loss(const LossSearch *search)
{
    const Program *program = search->situation->analysis->program;
    const Loss *loss = search->situation->loss;
    Draft *draft = draft_new(search->check);
    Finding *finding = draft->finding;
    draft->machines = search->machines;
    draft->is_one_for_function = true;
    finding->where = where_of(program, point_in_tree(loss->point));
    finding->flag = search->lost->flag->letter;
    add_note(finding->trace, finding->where, intern_printf("%s is lost", search->lost->spelling));
    Point use = loss->use;
    while (use.invocation->caller && use.invocation != loss->point.invocation &&
           is_accessor(program, use.invocation->function))
        use = (Point){use.invocation->caller, use.invocation->call};
    if (use.instr != loss->point.instr)
        add_note(finding->trace, where_of(program, use), "the value is used as if it still had it");
    return draft;
}

void judge_loss(const Situation *situation, GPtrArray *drafts)
{
    EACH (const Rule, rule, situation->analysis->model->rules) {
        EACH (const Check, check, rule->checks) {
            LossSearch search = {.situation = situation, .check = check};
            if (check_applies(&situation->analysis->binding, check, ON_CONVERSION) &&
                bits_run(find_lost_flag, &search) && search.lost)
                g_ptr_array_add(drafts, describe_loss(&search));
        }
    }
}
