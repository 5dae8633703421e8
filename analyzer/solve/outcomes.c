#include "solve/outcomes.h"

#include "explain/finding.h"

void *outcome_key(const Outcome *outcome)
{
    const Where *site = &outcome->site;
    const uintptr_t parts[] = {(uintptr_t)site->file, site->line, site->column,
                               (uintptr_t)outcome->verdict.rule, outcome->check};
    return GSIZE_TO_POINTER(digest_bytes(0, parts, sizeof parts));
}

void add_outcome(Task *task, Outcome outcome)
{
    Digest key = digest_number(GPOINTER_TO_SIZE(outcome_key(&outcome)),
                               (uint64_t)outcome.verdict.verdict << 2 |
                                   (uint64_t)outcome.is_trouble << 1 | outcome.open);
    if (!g_hash_table_add(task->distinct, GSIZE_TO_POINTER(key)))
        return;
    g_array_append_val(task->outcomes, outcome);
    task->open_count += outcome.open;
    task->is_promising |= outcome.open && !outcome.site.file;
}

Outcome outcome_of(const Situation *situation, const Check *check, Point site)
{
    Outcome outcome = {.site = where_of(situation->analysis->program, site),
                       .verdict = {check->rule->id, VERDICT_PROVED, NULL}};
    g_ptr_array_find(check->rule->checks, check, &outcome.check);
    return outcome;
}

void add_trouble(Task *task, Outcome outcome, const char *trouble, bool decides)
{
    outcome.verdict = (RuleVerdict){outcome.verdict.rule, VERDICT_UNKNOWN, trouble};
    outcome.is_trouble = decides;
    add_outcome(task, outcome);
}

static void add_wants(GPtrArray *all, const Wants *wants)
{
    for (unsigned i = 0; i < wants->count; i++)
        add_unique(all, wants->items[i]);
}

void task_take_causes(Task *task, const Situation *situation, const Check *check,
                      const Judgment *judgment, Point site)
{
    Outcome outcome = outcome_of(situation, check, site);
    outcome.verdict.verdict = VERDICT_VIOLATED;
    outcome.open =
        judgment->cause_count && judgment->needs_arguments && !situation->phase->functions;
    for (unsigned i = 0; i < judgment->cause_count; i++) {
        Draft *draft = draft_finding(situation, check, &judgment->causes[i], site);
        draft->is_for_callers = outcome.open;
        g_ptr_array_add(task->drafts, draft);
        add_outcome(task, outcome);
    }
    add_wants(task->to_trace, &judgment->to_trace);
    add_wants(task->to_load, &judgment->to_load);
    task->is_promising |= judgment->is_promising || outcome.open;
}
