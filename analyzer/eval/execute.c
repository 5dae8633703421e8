/* Steps through a function's instructions in order. A jump leaves its state waiting at the label.
 */
#include "eval/evaluator.h"

static size_t state_size(const Activation *a)
{
    return sizeof(State) + a->slot_count * sizeof(Value);
}

State *state_copy(const Activation *a, const State *state)
{
    return g_memdup2(state, state_size(a));
}

State *state_join(const Activation *a, State *state, State *other)
{
    if (!state || !other)
        return state ? state : other;
    Term *takes_other = path_join(a->run, &state->path, &other->path);
    Maker maker = maker_of(a->run);
    for (uint32_t i = 0; i < a->slot_count; i++) {
        Value *mine = &state->slots[i], theirs = other->slots[i];
        if (theirs.term && (theirs.term != mine->term || theirs.flow != mine->flow))
            *mine = mine->term && mine->term->width == theirs.term->width
                        ? value_choose(&maker, takes_other, theirs, *mine)
                        : theirs;
    }
    g_free(other);
    return state;
}

/* Latest first, which closes nested branches from the inside out. */
State *take_waiting(Activation *a, uint32_t label, State *state)
{
    while (a->waiting[label]) {
        State *other = a->waiting[label];
        a->waiting[label] = other->next;
        state = state_join(a, state, other);
    }
    return state;
}

static void wait_at(Activation *a, uint32_t label, State *state)
{
    state->next = a->waiting[label];
    a->waiting[label] = state;
}

static Value slot_address(Activation *a, uint32_t slot)
{
    return (Value){a->objects[slot]->address, NULL, true};
}

static Access access_of(const Activation *a, const IrInstr *instr)
{
    return (Access){.at.offset = (int64_t)instr->imm,
                    .width = instr->width,
                    .field = field_in(a->invocation->function, instr->name),
                    .kind = instr->flags & IR_TARGET ? 0 : instr->kind,
                    .target = instr->flags & IR_TARGET ? instr->kind : 0,
                    .role = role_of(a->run, instr->kind, instr->flags),
                    .flags = instr->flags & (IR_POINTER | IR_IN_UNION | IR_IN_WORD)};
}

static Value narrow_to_truth(const Maker *maker, Value value, uint16_t flags)
{
    bool is_open = value.term->symbol ? !value.term->symbol->definition : value.term->has_doubt;
    if (!(flags & IR_BOOLEAN) || !is_open)
        return value;
    return value_resize(maker, value_resize(maker, value, false, 1), false, value.term->width);
}

Value unknown_value(Run *run, unsigned width, IrKind kind, uint16_t flags, Origin origin)
{
    Maker maker = maker_of(run);
    return narrow_to_truth(
        &maker, value_symbol(&maker, SYMBOL_OPAQUE, width, role_of(run, kind, flags), origin),
        flags);
}

static Value slot_value(Activation *a, State *state, uint32_t index)
{
    const IrSlot *slot = &a->slots[index];
    if (!state->slots[index].term)
        state->slots[index] =
            unknown_value(a->run, slot->width, slot->kind, slot->flags,
                          (Origin){.what = "a variable that was not initialised"});
    return state->slots[index];
}

static Value load(Activation *a, Path *path, const IrInstr *instr, Value pointer)
{
    Run *run = a->run;
    Maker maker = maker_of(run);
    Entity *variable = entity_of(object_of(pointer.term));
    if (variable && variable->reader && variable->reader != a->invocation->function)
        return value_resize(&maker, call_directly(run, path, variable->reader, NULL, 0), false,
                            instr->width);
    Value value = narrow_to_truth(
        &maker, read_pointer(run, path, pointer.term, access_of(a, instr)), instr->flags);
    if (variable && variable->traits & TRAIT_STATE)
        return value_pass(&maker, FLOW_READ, value, variable);
    return value_as(&maker, value, role_of(a->run, instr->kind, instr->flags));
}

static Value get_slot(Activation *a, State *state, const IrInstr *instr)
{
    if (a->objects[instr->a])
        return load(a, &state->path, instr, slot_address(a, instr->a));
    Maker maker = maker_of(a->run);
    Value value =
        value_extract(&maker, slot_value(a, state, instr->a), (unsigned)instr->imm, instr->width);
    if (instr->name)
        note_read_pointer(
            a->run, &(Access){.field = field_in(a->invocation->function, instr->name)}, value.term);
    return value;
}

static Value assigned_value(Activation *a, const Path *path, const IrInstr *instr)
{
    Maker maker = maker_of(a->run);
    Role role = role_of(a->run, instr->kind, instr->flags);
    return loss_assign(a->run, path, value_as(&maker, a->values[instr->b], role), role,
                       instr->op == IR_STORE);
}

static void set_slot(Activation *a, State *state, const IrInstr *instr)
{
    Run *run = a->run;
    Maker maker = maker_of(run);
    Value value = assigned_value(a, &state->path, instr);
    if (a->objects[instr->a]) {
        write_pointer(run, &state->path, slot_address(a, instr->a), access_of(a, instr), value);
        return;
    }
    if (instr->name) {
        Access access = access_of(a, instr);
        note_stored_pointer(run, &access, access.field, value);
        record_write(run, state->path.guard, &access, value);
    }
    if (instr->width != a->slots[instr->a].width)
        value = value_insert(&maker, slot_value(a, state, instr->a), (unsigned)instr->imm, value);
    state->slots[instr->a] = value;
}

static void change_block(Activation *a, Path *path, const IrInstr *instr)
{
    Term *to = a->values[instr->a].term;
    if (instr->op == IR_ZERO)
        zero_block(a->run, path, to, instr->imm);
    else if (instr->op == IR_COPY)
        copy_block(a->run, path, to, a->values[instr->b].term, instr->imm);
    else
        clobber_block(a->run, path, to, "inline assembly");
}

static Value arithmetic(Activation *a, const Path *path, const IrInstr *instr)
{
    Maker maker = maker_of(a->run);
    Value left = a->values[instr->a], right = a->values[instr->b];
    /* Only a sum is taken apart again. */
    if (instr->op > IR_SUB && instr->op < IR_EQ) {
        pointer_escapes(left.term);
        pointer_escapes(right.term);
    }
    if (instr->flags & IR_POINTER)
        return (Value){term_binary(instr->op, false, left.term, right.term), NULL, true};
    Value result = value_binary(&maker, instr->op, instr->flags & IR_SIGNED, left, right);
    return left.flow || right.flow ? loss_operate(a, path, instr, result) : result;
}

/* Instructions that neither jump nor end a path. */
static Value compute(Activation *a, State *state, const IrInstr *instr)
{
    Run *run = a->run;
    Maker maker = maker_of(run);
    Entity *function = a->invocation->function;
    switch (instr->op) {
    case IR_CONST:
        return value_constant(&maker, instr->imm, instr->width,
                              instr->kind || instr->flags & IR_MARKED, instr->flags & IR_MARKED);
    case IR_UNKNOWN:
        return unknown_value(a->run, instr->width, instr->kind, instr->flags,
                             (Origin){.what = entity_string(function, instr->name)});
    case IR_NOT:
        pointer_escapes(a->values[instr->a].term);
        return value_not(&maker, a->values[instr->a]);
    case IR_RESIZE:
        return loss_convert(run, &state->path, a->values[instr->a], instr);
    case IR_GET:
        return get_slot(a, state, instr);
    case IR_SET:
        set_slot(a, state, instr);
        break;
    case IR_LOAD:
        return load(a, &state->path, instr, a->values[instr->a]);
    case IR_STORE:
        write_pointer(run, &state->path, a->values[instr->a], access_of(a, instr),
                      assigned_value(a, &state->path, instr));
        break;
    case IR_SLOT_ADDRESS:
        return slot_address(a, instr->a);
    case IR_SYMBOL_ADDRESS:
        return (Value){entity_address(symbol_in(function, instr->a), instr->width), NULL, true};
    case IR_POINTS_TO:
        note_entry_address(run, a->values[instr->a].term, access_of(a, instr));
        break;
    case IR_COPY:
    case IR_ZERO:
    case IR_CLOBBER:
        change_block(a, &state->path, instr);
        break;
    case IR_EXPOSE_FIELD:
    case IR_EXPOSE_RECORD:
    case IR_REPLACE_RECORD:
        break;
    case IR_ARGUMENT:
        return a->values[instr->a];
    case IR_CALL:
    case IR_CALL_POINTER:
        return execute_call(a, &state->path, instr);
    default:
        return arithmetic(a, &state->path, instr);
    }
    return (Value){0};
}

static State *take_branch(Activation *a, State *state, const IrInstr *instr)
{
    const Guard *guard = state->path.guard;
    Term *condition = guard_decide(guard, a->values[instr->b].term);
    if (term_is(condition, 0))
        return state;
    State *taken = term_is(condition, 1) ? g_steal_pointer(&state) : state_copy(a, state);
    taken->path.guard = guard_add(a->run, guard, condition);
    wait_at(a, instr->a, taken);
    if (state)
        state->path.guard = guard_add(a->run, guard, term_not(condition));
    return state;
}

static void leave(Activation *a, State *state, const IrInstr *instr)
{
    Maker maker = maker_of(a->run);
    /* Only the result outlives the call, so nothing else needs merging. */
    memset(state->slots, 0, a->slot_count * sizeof(Value));
    if (instr && instr->op == IR_RETURN)
        state->slots[a->result_slot] =
            value_pass(&maker, FLOW_RETURN, assigned_value(a, &state->path, instr), NULL);
    wait_at(a, a->label_count, state);
}

static State *step(Activation *a, State *state, uint32_t position)
{
    const IrInstr *instr = &a->code[position];
    switch (instr->op) {
    case IR_JUMP:
        wait_at(a, instr->a, state);
        return NULL;
    case IR_BRANCH:
        return take_branch(a, state, instr);
    case IR_RETURN:
    case IR_LEAVE:
        leave(a, state, instr);
        return NULL;
    case IR_STOP:
        state->path.alive = false;
        break;
    default:
        a->values[position] = compute(a, state, instr);
    }
    if (state->path.alive && !a->run->halted)
        return state;
    a->run->workspace->stops++;
    g_free(state);
    return NULL;
}

State *execute_range(Activation *a, State *state, uint32_t from, uint32_t to)
{
    Workspace *workspace = a->run->workspace;
    for (uint32_t position = from; position < to; position++) {
        const IrInstr *instr = &a->code[position];
        workspace->point = (Point){a->invocation, instr};
        if (instr->op == IR_LABEL) {
            state = take_waiting(a, instr->a, state);
            uint32_t end = a->loop_ends[instr->a];
            if (end) {
                state = execute_loop(a, state, position, end);
                position = end;
            }
        } else if (state) {
            workspace->steps++;
            state = step(a, state, position);
        }
    }
    return state;
}

static void bind_parameter(Activation *a, State *state, uint32_t index)
{
    Run *run = a->run;
    const Invocation *invocation = a->invocation;
    const IrSlot *slot = &a->slots[index];
    Maker maker = maker_of(run);
    Value value = index < invocation->argument_count
                      ? value_resize(&maker, invocation->arguments[index], false, slot->width)
                      : unknown_value(a->run, slot->width, slot->kind, slot->flags,
                                      (Origin){.what = "a missing argument"});
    if (a->objects[index] && slot->flags & IR_BY_ADDRESS)
        copy_block(run, &state->path, a->objects[index]->address, value.term,
                   slot->size * UINT64_C(8));
    else if (a->objects[index])
        write_pointer(run, &state->path, slot_address(a, index), (Access){.width = slot->width},
                      value);
    else
        state->slots[index] = value;
}

Value enter_function(Run *run, Path *path, const Invocation *invocation)
{
    Entity *function = invocation->function;
    const IrBody *body = function->body;
    g_autofree Value *values = g_new0(Value, body->instr_count);
    g_autofree Object **objects = g_new0(Object *, body->slot_count);
    g_autofree State **waiting = g_new0(State *, body->label_count + 1);
    Activation a = {run,
                    invocation,
                    entity_code(function),
                    entity_slots(function),
                    loop_ends(function),
                    body->slot_count + 1,
                    body->label_count,
                    values,
                    objects,
                    waiting,
                    body->slot_count};
    Point caller = run->workspace->point;
    run->workspace->point = (Point){invocation, NULL};
    g_hash_table_add(run->entered, function);
    State *state = g_malloc0(state_size(&a));
    state->path = *path;
    for (uint32_t i = 0; i < body->slot_count; i++)
        if (a.slots[i].flags & IR_IN_MEMORY)
            objects[i] = object_new(run, function->id + i, a.slots[i].size * UINT64_C(8));
    for (uint32_t i = 0; i < body->parameter_count; i++)
        bind_parameter(&a, state, i);

    unsigned stops = run->workspace->stops;
    state = execute_range(&a, state, 0, body->instr_count);
    if (state)
        leave(&a, state, NULL);
    g_autofree State *end = take_waiting(&a, a.label_count, NULL);
    run->workspace->point = caller;
    if (!invocation->caller)
        run->returns = end ? end->path.guard : guard_add(run, NULL, term_truth(false));
    /* If every path returns, returning says nothing new. */
    const Guard *guard = end && stops != run->workspace->stops ? end->path.guard : path->guard;
    *path = (Path){guard, end ? end->path.memory : NULL, end != NULL};
    return end ? end->slots[a.result_slot] : (Value){0};
}
