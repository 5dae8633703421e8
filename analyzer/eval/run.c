/* Starting and ending a run. */
#include "bits/bits.h"
#include "eval/machine.h"

Run *run_new(Program *program, const RunOptions *options)
{
    Run *run = g_new(Run, 1);
    *run = (Run){.program = program,
                 .options = *options,
                 .stores = g_ptr_array_new(),
                 .writes = g_ptr_array_new(),
                 .calls = g_ptr_array_new(),
                 .losses = g_ptr_array_new(),
                 .entered = g_hash_table_new(NULL, NULL)};
    run->machinery = ARENA_NEW(
        &run->arena, Machinery, .reads = key_table_new(), .touched = g_hash_table_new(NULL, NULL),
        .entry_kinds = key_table_new(), .last_writes = g_hash_table_new(NULL, NULL),
        .loop_changes = g_hash_table_new(NULL, NULL));
    return run;
}

void run_free(Run *run)
{
    g_hash_table_unref(run->machinery->reads);
    g_hash_table_unref(run->machinery->touched);
    g_hash_table_unref(run->machinery->entry_kinds);

    g_hash_table_unref(run->machinery->last_writes);
    g_hash_table_unref(run->machinery->loop_changes);
    g_hash_table_unref(run->entered);
    g_ptr_array_unref(run->stores);
    g_ptr_array_unref(run->writes);
    g_ptr_array_unref(run->calls);
    g_ptr_array_unref(run->losses);
    arena_clear(&run->arena);
    g_free(run);
}

Run *run_function(Program *program, Entity *function, const RunOptions *options)
{
    Run *run = run_new(program, options);
    unsigned count = function->body->parameter_count;
    Value *arguments = ARENA_ARRAY(&run->arena, Value, count);
    run->root = ARENA_NEW(&run->arena, Frame, .function = function, .arguments = arguments,
                          .argument_count = count);
    run->machinery->point.frame = run->root;
    Maker maker = maker_of(run);
    for (unsigned i = 0; i < count; i++) {
        const IrSlot *slot = &entity_slots(function)[i];
        Origin origin = {.what =
                             intern_printf("the parameter %s", entity_string(function, slot->name)),
                         .root = function,
                         .is_passed = !(slot->flags & IR_POINTER),
                         .points_to_const = slot->flags & IR_READ_ONLY};
        arguments[i] =
            options->any_arguments
                ? value_symbol(&maker, SYMBOL_CHOICE, slot->width, ROLE_PROTECTION, origin)
                : unknown_value(run, slot->width, slot->kind, slot->flags, origin);
    }
    run->result = enter_function(run, &(Path){.alive = true}, run->root);
    run->steps = run->machinery->steps;
    bits_begin_questions();
    return run;
}

Value run_peek(Run *run, Entity *variable)
{
    unsigned pointer_width = run->root->function->unit->ir->pointer_width;
    return read_pointer(run, run->machinery->path, entity_address(variable, pointer_width),
                        (Access){.width = variable->declared.width, .role = ROLE_PROTECTION});
}
