#include "solve/given.h"

#include "bind/meaning.h"
#include "explain/finding.h"
#include "solve/outcomes.h"

static void note_companions(const Situation *situation, const Formula *formula, Finding *finding)
{
    if (formula->a) {
        note_companions(situation, formula->a, finding);
        if (formula->b)
            note_companions(situation, formula->b, finding);
    }
    for (unsigned i = 0; formula->kind == FORMULA_ALSO && i < situation->run->calls->len; i++) {
        const Call *other = situation->run->calls->pdata[i];
        if (term_is(when_companion(formula, situation, other), 0))
            continue;
        Note note = {where_of(situation->analysis->program, call_site(other)),
                     intern_printf("the same entry goes to %s()", other->callee->name), NULL};
        g_array_insert_val(finding->trace, finding->trace->len - 1, note);
        return;
    }
}

void judge_accessors(Task *task, const Situation *run)
{
    EACH (const Call, call, run->run->calls) {
        GivenEntry given = entry_argument(call);
        Point site = call_site(call);
        if (!given.value.term || site.invocation != run->run->root)
            continue;
        Situation situation = *run;
        situation.invocation = call->point.invocation;
        situation.call = call;
        situation.given = &given;
        EACH (const BoundCheck, bound, run->analysis->binding.checks) {
            const Check *check = bound->check;
            if (!check_applies(&run->analysis->binding, check, ON_ACCESSOR))
                continue;
            Judgment judgment =
                judge(&situation, check, formula_term(check->when, &situation), call->guard);
            if (!judgment.cause_count)
                continue;
            Draft *draft = draft_finding(&situation, check, &judgment.causes[0], site);
            draft->is_one_for_function = true;
            note_companions(&situation, check->when, draft->finding);
            g_ptr_array_add(task->drafts, draft);
            break;
        }
    }
}

/* An entry that a store may replace, and the call that shows it, if one does. */
typedef struct {
    GivenEntry entry;
    const Call *call;
    Term *when;
} Candidate;

typedef struct {
    const Situation *situation;
    GArray *found;
} Search;

static bool is_known(const Search *search, const Candidate *candidate)
{
    for (unsigned i = 0; i < search->found->len; i++) {
        const Candidate *known = &g_array_index(search->found, Candidate, i);
        if (known->entry.value.term == candidate->entry.value.term &&
            (!candidate->call || term_is(known->when, 1) || known->when == candidate->when))
            return true;
    }
    return false;
}

/* A value whose flags are those of one entry does not stand in for another. */
static Term *when_may_replace(const Situation *situation, Term *entry)
{
    const Ancestry *old = store_ancestry(situation);
    const Origin *origin = old ? origin_of(term_undoubted(old->entry)) : NULL;
    if (!old || (origin && is_protection_field(origin->entity)))
        return term_truth(true);
    return term_or(term_not(old->exists), when_same_entry(old->entry, entry));
}

/* Only an entry as it was found counts, and not one that the code is making. */
static void add_candidate(const Search *search, Candidate candidate, unsigned depth)
{
    Term *entry = term_undoubted(candidate.entry.value.term);
    if (entry->op == TERM_CHOOSE && !over_budget(BUDGET_CHOICE_DEPTH, depth + 1)) {
        for (int first = 0; first < 2; first++) {
            Candidate part = candidate;
            part.entry.value = value_plain(first ? entry->a : entry->b);
            part.when = term_and(candidate.when, first ? entry->c : term_not(entry->c));
            add_candidate(search, part, depth + 1);
        }
    }
    candidate.entry.value.term = entry;
    if (origin_of(entry) && !entry->symbol->definition &&
        !is_protection_field(origin_of(entry)->entity) && !term_is(candidate.when, 0) &&
        !is_known(search, &candidate) && !over_budget(BUDGET_OLD_ENTRIES, search->found->len + 1))
        g_array_append_val(search->found, candidate);
}

static bool leads_to_store_here(const Situation *situation, const Invocation *invocation)
{
    const Invocation *outer = situation->invocation;
    while (outer && outer != invocation)
        outer = outer->caller;
    return outer;
}

static void search_calls(const Search *search, bool takes_results)
{
    const Situation *situation = search->situation;
    unsigned position = 0;
    g_ptr_array_find(situation->run->stores, situation->store, &position);
    EACH (const Call, call, situation->run->calls) {
        GivenEntry entry = entry_argument(call);
        const IrInstr *instr = call->point.instr;
        if (takes_results && !entry.value.term &&
            value_role(situation->analysis->program, instr->kind, instr->flags) == ROLE_ENTRY)
            entry = (GivenEntry){call->result, instr->kind, call->point};
        else if (takes_results)
            continue;
        /* A helper in a header may serve both formats, and so tells nothing of this entry's. */
        entry.point = takes_results ? call_site(call) : call->point;
        if (entry.value.term && call->stores_before <= position &&
            leads_to_store_here(situation, entry.point.invocation))
            add_candidate(search,
                          (Candidate){entry, takes_results ? NULL : call,
                                      guard_beyond(call->guard, situation->store->guard)},
                          0);
    }
}

static void search_parameters(const Search *search, Point site)
{
    for (const Invocation *invocation = site.invocation; invocation;
         invocation = invocation->caller) {
        const IrSlot *slots = entity_slots(invocation->function);
        for (unsigned i = 0;
             i < MIN(invocation->function->body->parameter_count, invocation->argument_count); i++)
            if (value_role(search->situation->analysis->program, slots[i].kind, slots[i].flags) ==
                ROLE_ENTRY)
                add_candidate(
                    search,
                    (Candidate){{invocation->arguments[i], slots[i].kind, {invocation, NULL}},
                                NULL,
                                term_truth(true)},
                    0);
    }
}

void judge_rebuild(Task *task, const Situation *store, Point site)
{
    /* A process's entry is set through an accessor. A plain assignment is to some copy. */
    if (site.invocation == store->invocation)
        return;
    /* What an operation stores is a part of taking the entry, say, and no new one. */
    for (const Invocation *outer = store->invocation; outer; outer = outer->caller)
        if (outer->function->traits & TRAIT_WATCHED)
            return;
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(Candidate));
    Search search = {store, candidates};
    /* An accessor also tells in which format the code takes the entry, so those come first. */
    search_calls(&search, false);
    search_calls(&search, true);
    search_parameters(&search, site);
    /* Checks that say the same are one for each format. */
    const char *said = NULL;
    EACH (const BoundCheck, bound, store->analysis->binding.checks) {
        const Check *check = bound->check;
        for (unsigned i = 0; check_applies(&store->analysis->binding, check, ON_REBUILD) &&
                             check->message != said && i < candidates->len;
             i++) {
            const Candidate *candidate = &g_array_index(candidates, Candidate, i);
            Situation situation = *store;
            situation.given = &candidate->entry;
            situation.call = candidate->call;
            Term *fails = term_and(when_may_replace(store, candidate->entry.value.term),
                                   formula_term(check->when, &situation));
            Judgment judgment = judge(&situation, check, fails,
                                      guard_add(store->run, store->store->guard, candidate->when));
            task_take_causes(task, &situation, check, &judgment, site);
            if (judgment.cause_count)
                said = check->message;
            else if (judgment.callers_know && judgment.is_promising)
                add_outcome(task, (Outcome){.open = true});
        }
    }
}
