/* Starting and ending a run. */
#include "bits/bits.h"
#include "eval/evaluator.h"

Run *run_new(Program *program, const RunOptions *options)
{
    Run *run = g_new(Run, 1);
    *run = (Run){.program = program,
                 .options = *options,
                 .stores = g_ptr_array_new(),
                 .writes = g_ptr_array_new(),
                 .calls = g_ptr_array_new(),
                 .losses = g_ptr_array_new(),
                 .to_load = g_ptr_array_new(),
                 .table_holders = g_array_new(false, false, sizeof(TableHolder)),
                 .entered = g_hash_table_new(NULL, NULL)};
    run->workspace = ARENA_NEW(
        &run->arena, Workspace, .reads = key_table_new(), .touched = g_hash_table_new(NULL, NULL),
        .tables = g_hash_table_new(NULL, NULL), .members = key_table_new(),
        .held_tables = key_table_new(), .shown = g_hash_table_new(NULL, NULL),
        .copied = g_hash_table_new(NULL, NULL), .oldest_escape = UINT_MAX,
        .last_writes = g_hash_table_new(NULL, NULL), .loop_changes = g_hash_table_new(NULL, NULL));
    return run;
}

void run_free(Run *run)
{
    g_hash_table_unref(run->workspace->reads);
    g_hash_table_unref(run->workspace->touched);
    g_hash_table_unref(run->workspace->tables);
    g_hash_table_unref(run->workspace->members);
    g_hash_table_unref(run->workspace->held_tables);
    g_hash_table_unref(run->workspace->shown);
    g_hash_table_unref(run->workspace->copied);
    g_ptr_array_unref(run->to_load);
    g_array_unref(run->table_holders);
    g_hash_table_unref(run->workspace->last_writes);
    g_hash_table_unref(run->workspace->loop_changes);
    g_hash_table_unref(run->entered);
    g_ptr_array_unref(run->stores);
    g_ptr_array_unref(run->writes);
    g_ptr_array_unref(run->calls);
    g_ptr_array_unref(run->losses);
    arena_clear(&run->arena);
    g_free(run);
}

void run_release(void *run)
{
    run_free(run);
}

Run *run_keep(Run *run)
{
    return task_own(run->program, run, run_release);
}

static Value argument_for(Run *run, Entity *function, const IrSlot *slot)
{
    Maker maker = maker_of(run);
    bool is_pointer = slot->flags & IR_POINTER;
    Origin origin = {
        .what = intern_printf("the parameter %s", entity_string(function, slot->name)),
        .root = function,
        .parameter = slot,
        .is_passed = !is_pointer && run->options.callers == CALLERS_RUN && !run->options.is_shallow,
        .is_untyped =
            is_pointer && (slot->flags & IR_READ_ONLY ||
                           target_role(run->program, slot->kind, slot->flags) != ROLE_ENTRY)};
    if (run->options.any_arguments)
        return value_symbol(&maker, SYMBOL_CHOICE, slot->width, ROLE_PROTECTION, origin);
    if (run->options.entry_arguments &&
        value_role(run->program, slot->kind, slot->flags) == ROLE_ENTRY)
        return unknown_contents(
            run, &(Access){.width = slot->width, .kind = slot->kind, .is_entry = true}, NULL, NULL);
    return unknown_value(run, slot->width, slot->kind, slot->flags, origin);
}

Run *run_function(Program *program, Entity *function, const RunOptions *options)
{
    Run *run = run_new(program, options);
    unsigned count = function->body->parameter_count;
    Value *arguments = ARENA_ARRAY(&run->arena, Value, count);
    run->root = ARENA_NEW(&run->arena, Invocation, .function = function, .arguments = arguments,
                          .argument_count = count);
    run->workspace->point.invocation = run->root;
    for (unsigned i = 0; i < count; i++)
        arguments[i] = argument_for(run, function, &entity_slots(function)[i]);
    if (options->zeros)
        arguments[0].term = term_mask(arguments[0].term, ~options->zeros);
    run->result = enter_function(run, &(Path){.alive = true}, run->root);
    run->steps = run->workspace->steps;
    bits_begin_questions();
    return run;
}

Value run_apply(Run *run, Entity *function, Value argument)
{
    run->workspace->point = (Point){run->root, NULL};
    return call_directly(run, &(Path){.alive = true}, function, &argument, 1);
}

Value run_peek(Run *run, Entity *variable)
{
    unsigned pointer_width = run->root->function->unit->ir->pointer_width;
    return read_pointer(run, run->workspace->path, entity_address(variable, pointer_width),
                        (Access){.width = variable->declared.width, .role = ROLE_PROTECTION});
}
