#include "solve/publish.h"

#include "bind/troubles.h"
#include "explain/draft.h"
#include "kbuild/selection.h"
#include "solve/callers.h"
#include "solve/judge.h"
#include "solve/map.h"
#include "solve/selected.h"

static void publish_findings(const Analysis *analysis, Task *task, bool callers_decide)
{
    if (task->exhausted)
        add_note(analysis->results->limits,
                 program_where(analysis->program, task->function, task->function->body->position),
                 intern_printf("some calls in %s() were not followed, for lack of budget",
                               task->function->name));
    while (task->drafts->len) {
        Draft *draft = g_ptr_array_steal_index(task->drafts, 0);
        if (draft->is_for_callers && callers_decide)
            draft_free(draft);
        else
            g_ptr_array_add(analysis->drafts, draft);
    }
    while (task->explanations->len)
        g_ptr_array_add(analysis->results->explanations,
                        g_ptr_array_steal_index(task->explanations, 0));
}

static void publish_outcome(const Survey *survey, const Task *task, Outcome outcome)
{
    const Analysis *analysis = survey->analysis;
    if (outcome.is_trouble)
        report_trouble(analysis, outcome.verdict.reason);
    if (selection_has(analysis->options->selection, outcome.site.file) ||
        is_selected(analysis, task->function))
        results_add_verdict(analysis->results, outcome.site, outcome.verdict);
}

static void publish_closed(const Survey *survey, const Task *task)
{
    budgets_hit |= task->budgets_hit;
    for (unsigned i = 0; i < task->outcomes->len; i++) {
        Outcome outcome = g_array_index(task->outcomes, Outcome, i);
        if (outcome.open || !outcome.site.file)
            continue;
        g_hash_table_add(survey->decided, outcome_key(&outcome));
        outcome.verdict.reason = placed_doubt(outcome.verdict.reason, outcome.source);
        publish_outcome(survey, task, outcome);
    }
}

static void publish_open(const Survey *survey, Task *task)
{
    bool is_asked = task->open_count && !task->phase->functions;
    const char *uncovered = is_asked ? why_uncovered(survey, task->function) : NULL;
    /* Assembly or a module may call what no C code of the build does. */
    bool is_entry_point = is_asked && task->function->is_public && !has_callers(task->function);
    bool callers_decide = is_asked && !uncovered && has_callers(task->function);
    for (unsigned i = 0; is_asked && i < task->outcomes->len; i++) {
        Outcome outcome = g_array_index(task->outcomes, Outcome, i);
        bool is_violated = outcome.verdict.verdict == VERDICT_VIOLATED;
        /* What callers decide they tell themselves, if they get to the store at all. A static
         * caller that nothing calls adds no behaviour, unless it is all that is known of the store.
         */
        if (!outcome.open || !outcome.site.file ||
            (is_violated ? callers_decide
                         : !uncovered && !is_entry_point &&
                               g_hash_table_contains(survey->decided, outcome_key(&outcome))))
            continue;
        if (!is_violated)
            outcome.verdict.reason = intern_printf(
                "%s; %s() gets it from its callers, and %s",
                placed_doubt(outcome.verdict.reason, outcome.source), task->function->name,
                uncovered ? uncovered : "no C code in this build calls it");
        publish_outcome(survey, task, outcome);
    }
    publish_findings(survey->analysis, task, callers_decide);
    publish_area_stores(survey->analysis, task->function, task->area_stores, !uncovered);
}

/* Closed verdicts come first, so that open ones can tell whether a caller gave one. */
void publish_tasks(const Survey *survey)
{
    EACH (const Task, task, survey->tasks)
        if (is_used(task->function))
            publish_closed(survey, task);
    EACH (Task, task, survey->tasks)
        if (is_used(task->function))
            publish_open(survey, task);
}
