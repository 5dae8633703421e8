/* Loops: a few iterations one by one where constants steer them, then all the rest at once. */
#include "eval/evaluator.h"

typedef struct {
    Activation *a;
    uint32_t header, end;
    State *exit;
} Loop;

/* Takes the state. Returns the one that goes round again, if any. */
static State *iterate(Loop *loop, State *state)
{
    loop->exit = state_join(loop->a, loop->exit,
                            execute_range(loop->a, state, loop->header + 1, loop->end + 1));
    return take_waiting(loop->a, loop->a->code[loop->header].a, NULL);
}

static bool is_entered_sideways(const Loop *loop)
{
    for (uint32_t i = loop->header + 1; i <= loop->end; i++)
        if (loop->a->code[i].op == IR_LABEL && loop->a->waiting[loop->a->code[i].a])
            return true;
    return false;
}

static bool is_light(const Loop *loop)
{
    const Activation *a = loop->a;
    for (uint32_t i = loop->header + 1; i <= loop->end; i++) {
        const IrInstr *instr = &a->code[i];
        /* One iteration tells as much of what an array may hold as all of them do. */
        if (a->run->options.is_shallow && instr->op == IR_SYMBOL_ADDRESS &&
            symbol_in(a->invocation->function, instr->a) == a->run->options.record)
            return false;
        bool nested = instr->op == IR_LABEL && a->loop_ends[instr->a];
        Entity *callee = instr->op == IR_CALL ? symbol_in(a->invocation->function, instr->a) : NULL;
        if (nested || (callee && callee->body &&
                       (is_followed(callee) || callee->may_store || !entity_in_header(callee))))
            return false;
    }
    return true;
}

/* Goes on while constants alone decide that there is another iteration. */
static State *unroll(Loop *loop, State *state)
{
    const Workspace *workspace = loop->a->run->workspace;
    unsigned start = workspace->steps;
    bool unrolls_all = loop->a->run->options.unrolls_all;
    for (unsigned i = 1;
         state && !over_budget(BUDGET_UNROLLED_ITERATIONS, i) &&
         (unrolls_all || !over_budget(BUDGET_UNROLLED_STEPS, workspace->steps - start));
         i++) {
        const Guard *guard = state->path.guard;
        state = iterate(loop, state);
        if (state && state->path.guard != guard && !unrolls_all)
            break;
    }
    return state;
}

static void discard_waiting(Activation *a, State *const *kept)
{
    for (uint32_t label = 0; label <= a->label_count; label++) {
        while (a->waiting[label] != kept[label]) {
            State *state = a->waiting[label];
            a->waiting[label] = state->next;
            g_free(state);
        }
    }
}

/* Then what it reads is in doubt from the start, which saves running its body again. */
static bool calls_unseen(const Loop *loop)
{
    for (const IrInstr *instr = loop->a->code + loop->header; instr <= loop->a->code + loop->end;
         instr++)
        if (instr->op == IR_CALL_POINTER ||
            (instr->op == IR_CALL &&
             effects_of(symbol_in(loop->a->invocation->function, instr->a))->is_unbounded))
            return true;
    return false;
}

static State *widen_state(const Loop *loop, const State *entry, Term *first)
{
    Activation *a = loop->a;
    Run *run = a->run;
    State *state = state_copy(a, entry);
    run->workspace->point.invocation = a->invocation;
    state->path.memory = memory_enter_loop(run, entry->path.memory, &a->code[loop->header], first,
                                           calls_unseen(loop));
    Maker maker = maker_of(run);
    for (uint32_t i = loop->header; i <= loop->end; i++) {
        uint32_t slot = a->code[i].a;
        if (a->code[i].op != IR_SET || state->slots[slot].term != entry->slots[slot].term)
            continue;
        if (!entry->slots[slot].term)
            continue;
        state->slots[slot] = widen_begin(&maker, entry->slots[slot]);
        if (a->slots[slot].flags & IR_POINTER)
            inherit_table(run, state->slots[slot].term, entry->slots[slot].term);
    }
    return state;
}

/* Returns whether the body's result holds for every iteration. */
static bool run_widened(Loop *loop, const State *entry)
{
    Activation *a = loop->a;
    Term *first = new_choice();
    g_autofree State *start = widen_state(loop, entry, first);
    Maker maker = maker_of(a->run);
    Workspace *workspace = a->run->workspace;
    unsigned outer_escape = workspace->oldest_escape, start_of_body = workspace->log_length;
    workspace->oldest_escape = UINT_MAX;
    g_autofree State *back = iterate(loop, state_copy(a, start));
    for (uint32_t slot = 0; slot < a->slot_count; slot++)
        if (start->slots[slot].term != entry->slots[slot].term)
            widen_end(&maker, start->slots[slot], first, entry->slots[slot],
                      (back ? back : start)->slots[slot]);
    bool stable = memory_leave_loop(a->run, start->path.memory, back ? &back->path : &(Path){0});
    /* An object that escaped on the way may be reached earlier in the next iteration. */
    stable &= workspace->oldest_escape >= start_of_body;
    workspace->oldest_escape = MIN(workspace->oldest_escape, outer_escape);
    return stable;
}

State *execute_loop(Activation *a, State *state, uint32_t header, uint32_t end)
{
    Loop loop = {a, header, end, NULL};
    Run *run = a->run;
    if (is_entered_sideways(&loop))
        state = iterate(&loop, state);
    else if (run->options.unrolls_all || is_light(&loop))
        state = unroll(&loop, state);
    if (!state)
        return loop.exit;
    g_autofree State *entry = state;
    g_autofree State **waiting = g_memdup2(a->waiting, (a->label_count + 1) * sizeof(State *));
    State *earlier_exit = g_steal_pointer(&loop.exit);
    int stores = (int)run->stores->len, writes = (int)run->writes->len,
        calls = (int)run->calls->len, losses = (int)run->losses->len;
    for (unsigned tries = 0; !run_widened(&loop, entry) && !run->halted; tries++) {
        if (over_budget(BUDGET_LOOP_RETRIES, tries + 1)) {
            run->unsound = true;
            break;
        }
        g_clear_pointer(&loop.exit, g_free);
        discard_waiting(a, waiting);
        g_ptr_array_set_size(run->stores, stores);
        g_ptr_array_set_size(run->writes, writes);
        g_ptr_array_set_size(run->calls, calls);
        g_ptr_array_set_size(run->losses, losses);
    }
    return state_join(a, earlier_exit, loop.exit);
}
