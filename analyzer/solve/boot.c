#include "solve/boot.h"

#include "bind/meaning.h"
#include "explain/finding.h"
#include "solve/judge.h"

void check_state(Analysis *analysis)
{
    g_autoptr(Run) scratch = run_new(analysis->program, &(RunOptions){0});
    EACH (const Rule, rule, analysis->model->rules) {
        EACH (const Check, check, rule->checks) {
            for (unsigned i = 0;
                 check_applies(&analysis->binding, check, ON_BOOT) && i < analysis->phases->len;
                 i++) {
                Situation situation = {analysis, scratch, .phase = analysis->phases->pdata[i]};
                Judgment judgment =
                    judge(&situation, check, formula_term(check->when, &situation), NULL);
                for (unsigned cause = 0; cause < judgment.cause_count; cause++)
                    g_ptr_array_add(
                        analysis->drafts,
                        draft_finding(&situation, check, &judgment.causes[cause], (Point){0}));
                if (judgment.doubt)
                    add_note(analysis->results->limits, (Where){0},
                             intern_printf("%s is undecided for the boot code: %s", rule->id,
                                           placed_doubt(judgment.doubt, judgment.doubt_source)));
            }
        }
    }
}
