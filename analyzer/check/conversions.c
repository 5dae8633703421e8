/* Checks on conversions that lose flags. */
#include "check/analysis.h"

typedef struct {
    const Scene *scene;
    const Check *check;
    Machines machines;
    const Flag *flag;
} Hearing;

/* Flags that are not known may be any: the conversion is wrong for whoever passes them. */
static void hear(void *data)
{
    Hearing *hearing = data;
    const Scene *scene = hearing->scene;
    Term *lost = scene->loss->lost;
    BDD cases = reachable_cases(
        scene,
        bit_of(term_and(formula_term(hearing->check->when, scene), term_any(lost, UINT64_MAX)), 0),
        scene->loss->guard);
    hearing->flag = NULL;
    EACH (const Flag, flag, scene->analysis->model->flags)
        if (!hearing->flag && bdd_and(cases, bit_of(term_any(lost, flag->mask), 0)) != bddfalse)
            hearing->flag = flag;
    hearing->machines = machines_having(&scene->analysis->fleet, cases);
}

static Suspect *describe_loss(const Hearing *hearing)
{
    const Program *program = hearing->scene->analysis->program;
    const Loss *loss = hearing->scene->loss;
    Suspect *suspect = suspect_new(hearing->check);
    Finding *finding = suspect->finding;
    suspect->machines = hearing->machines;
    suspect->is_one_for_function = true;
    finding->where = where_of(program, point_in_tree(loss->point));
    finding->flag = hearing->flag->letter;
    add_note(finding->trace, finding->where, intern_printf("%s is lost", hearing->flag->spelling));
    Point use = loss->use;
    while (use.frame->caller && use.frame != loss->point.frame &&
           is_accessor(program, use.frame->function))
        use = (Point){use.frame->caller, use.frame->call};
    if (use.instr != loss->point.instr)
        add_note(finding->trace, where_of(program, use), "the value is used as if it still had it");
    return suspect;
}

void judge_loss(const Scene *scene, GPtrArray *suspects)
{
    EACH (const Rule, rule, scene->analysis->model->rules) {
        EACH (const Check, check, rule->checks) {
            Hearing hearing = {.scene = scene, .check = check};
            if (check_applies(check, ON_CONVERSION) && bits_run(hear, &hearing) && hearing.flag)
                g_ptr_array_add(suspects, describe_loss(&hearing));
        }
    }
}
