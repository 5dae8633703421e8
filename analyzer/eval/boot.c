#include "eval/boot.h"

#include "bits/bits.h"
#include "eval/evaluator.h"

typedef struct {
    Program *program;
    const BootPlan *plan;
    GHashTable *chain, *hidden;
    uint64_t closed_gates;
    GPtrArray *phases;
    Phase *current;
    Term *when;
    bool ended;
} Boot;

GHashTable *boot_chain(const BootPlan *plan)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    EACH (const Entity, variable, plan->variables)
        g_ptr_array_extend(targets, variable->writers, NULL, NULL);
    for (unsigned i = 0; i < plan->gates->len; i++)
        g_ptr_array_extend(targets, g_array_index(plan->gates, BootGate, i).decider->referrers,
                           NULL, NULL);
    return program_reaching(targets);
}

bool boot_only(const BootPlan *plan, const Entity *function)
{
    return g_ptr_array_find(
        plan->sections, g_intern_string(entity_string(function, function->body->section)), NULL);
}

void phase_free(void *pointer)
{
    Phase *phase = pointer;
    g_hash_table_unref(phase->state);
    g_clear_pointer(&phase->functions, g_hash_table_unref);
    g_clear_pointer(&phase->so_far, g_hash_table_unref);
    g_clear_pointer(&phase->unloaded, g_ptr_array_unref);
    g_free(phase);
}

static Phase *phase_new(Term *when)
{
    Phase *phase = g_new0(Phase, 1);
    phase->state = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    phase->when = when;
    return phase;
}

Phase *phase_after_boot(void)
{
    return phase_new(term_truth(true));
}

void set_state(Phase *phase, Entity *variable, Value value)
{
    g_hash_table_insert(phase->state, variable, g_memdup2(&value, sizeof value));
}

static Value state_in(const Phase *phase, const Entity *variable)
{
    return *(const Value *)g_hash_table_lookup(phase->state, variable);
}

typedef struct {
    Term *fact;
    GHashTable *hidden;
    bool hide;
} Toggle;

static void toggle_atoms(void *data)
{
    const Toggle *toggle = data;
    const GArray *support = bits_support(bit_of(toggle->fact, 0));
    for (unsigned i = 0; i < support->len; i++) {
        const Atom *atom = bits_atom(g_array_index(support, int, i));
        uint64_t *bits = g_hash_table_lookup(toggle->hidden, atom->term);
        if (!bits)
            g_hash_table_insert(toggle->hidden, atom->term, bits = g_new0(uint64_t, 1));
        *bits =
            toggle->hide ? *bits | UINT64_C(1) << atom->bit : *bits & ~(UINT64_C(1) << atom->bit);
    }
}

/* Without a decider, closes all gates. */
static void move_gates(Boot *boot, const Entity *decider)
{
    for (unsigned i = 0; i < boot->plan->gates->len; i++) {
        const BootGate *gate = &g_array_index(boot->plan->gates, BootGate, i);
        if (decider && gate->decider != decider)
            continue;
        bits_run(toggle_atoms, &(Toggle){gate->fact, boot->hidden, !decider});
        boot->closed_gates = (boot->closed_gates & ~(UINT64_C(1) << i)) | (uint64_t)!decider << i;
    }
}

static bool writes_state(const Boot *boot, const Entity *function)
{
    EACH (const Entity, variable, boot->plan->variables)
        if (g_ptr_array_find(variable->writers, function, NULL))
            return true;
    return false;
}

static void add_all(GHashTable *set, GHashTable *more)
{
    GHashTableIter items;
    g_hash_table_iter_init(&items, more);
    for (void *item; g_hash_table_iter_next(&items, &item, NULL);)
        g_hash_table_add(set, item);
}

static void take_snapshot(Boot *boot, Run *run)
{
    Phase *phase = phase_new(boot->when);
    bool changed = !boot->current;
    EACH (Entity, variable, boot->plan->variables) {
        set_state(phase, variable, run_peek(run, variable));
        changed =
            changed || state_in(phase, variable).term != state_in(boot->current, variable).term;
    }
    if (!changed) {
        phase_free(phase);
        return;
    }
    /* Until a fact is decided, the machines that will have it behave like the others. */
    for (unsigned i = 0; i < boot->plan->gates->len; i++)
        if (has_bit(boot->closed_gates, i))
            phase->when =
                term_and(phase->when, term_not(g_array_index(boot->plan->gates, BootGate, i).fact));
    phase->functions = g_hash_table_new(NULL, NULL);
    phase->so_far = g_hash_table_new(NULL, NULL);
    phase->unloaded = g_ptr_array_new();
    add_all(phase->so_far, boot->current ? boot->current->so_far : boot->chain);
    g_ptr_array_add(boot->phases, boot->current = phase);
}

/* Ordinary functions are not followed: what they call may depend on how far the boot has come. */
static void add_early_function(const Boot *boot, const Entity *function, Point *from)
{
    if (!function->body)
        add_unique(boot->current->unloaded, function->name);
    if (!function->body || g_hash_table_contains(boot->chain, function))
        return;

    if ((!entity_in_header(function) && !boot_only(boot->plan, function)) ||
        g_hash_table_contains(boot->current->functions, function))
        return;
    g_hash_table_insert(boot->current->functions, (void *)function, from);
    g_hash_table_add(boot->current->so_far, (void *)function);
    g_autoptr(GPtrArray) callees = g_ptr_array_new();
    list_callees(function, callees);
    EACH (const Entity, callee, callees)
        add_early_function(boot, callee, from);
}

static bool on_call(Run *run, const Call *call, void *data)
{
    Boot *boot = data;
    run->hidden = boot->hidden;
    move_gates(boot, call->callee);
    const Entity *caller = call->point.invocation->function;
    bool ends = g_ptr_array_find(boot->plan->ends, call->callee->name, NULL);
    /* Inside a writer the variables may be half set. */
    if (ends || (g_hash_table_contains(boot->chain, caller) && !writes_state(boot, caller))) {
        take_snapshot(boot, run);
        add_early_function(
            boot, call->callee,
            ARENA_NEW(&run->arena, Point, call->point.invocation, call->point.instr));
    }
    boot->ended |= run->halted = ends;
    return g_hash_table_contains(boot->chain, call->callee);
}

static void choose_state(Phase *last, Run *run, Entity *variable, Term *when, Value value)
{
    Maker maker = maker_of(run);
    if (g_hash_table_contains(last->state, variable))
        value = value_choose(&maker, when, value, state_in(last, variable));
    set_state(last, variable, value);
}

/* A writer that the boot code does not call may run at any time after it. */
static void add_late_writes(const Boot *boot, Phase *last, GHashTable *entered)
{
    EACH (Entity, variable, boot->plan->variables) {
        EACH (Entity, writer, variable->writers) {
            if (g_hash_table_contains(entered, writer) ||
                (!writer->referrers->len && writer->declared.flags & IR_PRIVATE))
                continue;
            Run *run = run_function(boot->program, writer,
                                    &(RunOptions){.state = last->state, .record = variable});
            run_keep(run);
            Term *runs = new_choice();
            /* The paths are not known to exclude each other, so the last write on any of them
             * stands. */
            EACH (const Write, write, run->writes)
                choose_state(last, run, variable, term_and(runs, guard_term(write->guard)),
                             write->value);
        }
    }
}

GPtrArray *boot_phases(Program *program, const BootPlan *plan)
{
    g_autoptr(GHashTable) chain = boot_chain(plan), entered = g_hash_table_new(NULL, NULL),
                          hidden = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GPtrArray) phases = g_ptr_array_new_with_free_func(phase_free);
    Phase *last = phase_after_boot();
    g_ptr_array_add(phases, last);
    Boot boot = {
        .program = program, .plan = plan, .chain = chain, .hidden = hidden, .phases = phases};
    for (unsigned i = 0; i < plan->entries->len; i++) {
        const BootEntry *entry = &g_array_index(plan->entries, BootEntry, i);
        boot.when = entry->when;
        boot.current = NULL;
        boot.ended = false;
        move_gates(&boot, NULL);
        Run *run = run_function(program, entry->function,
                                &(RunOptions){.boots = true, .hook = on_call, .hook_data = &boot});
        run_keep(run);
        run->hidden = NULL;
        if (!boot.ended || run->exhausted || run->unsound)
            return NULL;
        EACH (Entity, variable, plan->variables)
            choose_state(last, run, variable, entry->when, state_in(boot.current, variable));
        g_ptr_array_remove(phases, boot.current);
        add_all(entered, run->entered);
    }
    if (!plan->entries->len)
        return NULL;
    add_late_writes(&boot, last, entered);
    return g_steal_pointer(&phases);
}
