/* Calls, by name and through pointers, and what those that are not entered are taken to do. */
#include "eval/evaluator.h"

static Invocation *invoke(Run *run, Entity *callee, const Value *arguments, unsigned count)
{
    Point point = run->workspace->point;
    Maker maker = maker_of(run);
    Value *passed = ARENA_ARRAY(&run->arena, Value, count);
    for (unsigned i = 0; i < count; i++) {
        const IrSlot *slot = i < callee->body->parameter_count ? &entity_slots(callee)[i] : NULL;
        Value value = slot ? value_as(&maker, arguments[i], role_of(run, slot->kind, slot->flags))
                           : arguments[i];
        passed[i] = value_pass(&maker, FLOW_ARGUMENT, value, callee);
    }
    return ARENA_NEW(&run->arena, Invocation, callee, point.invocation, point.instr, passed, count,
                     point.invocation->depth + 1, point.invocation->has_unseen_peers);
}

Value call_directly(Run *run, Path *path, Entity *callee, const Value *arguments, unsigned count)
{
    return enter_function(run, path, invoke(run, callee, arguments, count));
}

/* Only a caller knows that such a function stores, and one that calls it through a variable or
 * field may not find it. */
static bool has_unseen_peers(const Site *site, Entity *callee)
{
    for (unsigned i = 0; callee->is_pointed_to && i < site->count; i++)
        if (is_hidden_table(site, i))
            return uses_of_address(callee)->is_lost || uses_of_address(callee)->holders->len;
    return false;
}

static Value unknown_result(const Site *site, const char *what, Entity *entity)
{
    const IrInstr *instr = site->instr;
    if (!instr->width)
        return (Value){0};
    Origin origin = {.what = what, .entity = entity};
    for (unsigned i = 0; i < site->count && !(instr->flags & IR_POINTER); i++) {
        const IrInstr *argument = argument_instr(site, i);
        origin.may_hide_test |=
            site->arguments[i].flow ||
            target_role(site->run->program, argument->kind, argument->flags) == ROLE_ENTRY;
    }
    return unknown_value(site->run, instr->width, instr->kind, instr->flags, origin);
}

/* A table that is given as bytes is written by code that no other run takes for a store. */
static void give_table(const Site *site, Path *path, Entity *callee, const Origin *pointer,
                       unsigned index, const Uses *uses)
{
    Run *run = site->run;
    bool is_pointer = argument_instr(site, index)->flags & IR_POINTER, may_tell = false;
    g_autoptr(GPtrArray) unloaded = g_ptr_array_copy(uses->unloaded, NULL, NULL);
    if (callee && !callee->body && !is_primitive(callee))
        g_ptr_array_add(unloaded, callee);
    EACH (Entity, function, unloaded) {
        if (is_pointer && uses->is_written_unseen && !(demands_on(function) & DEMAND_LOADED)) {
            add_unique(run->to_load, function);
            may_tell = true;
        }
    }
    if (uses->writers->len || uses->fields->len ||
        (is_pointer && uses->is_written_unseen && !may_tell))
        store_unknown(run, path, site->arguments[index].term,
                      (Origin){.what = "what a call writes into a table",
                               .is_supposed = true,
                               .entity = pointer ? pointer->entity : callee,
                               .root = pointer ? pointer->root : NULL});
}

/* Without a callee it is a call through a pointer, whose origin may be known. */
static void skip_call(const Site *site, Path *path, Entity *callee, const Origin *pointer)
{
    g_autoptr(GArray) given = g_array_new(false, false, sizeof(Given));
    for (unsigned i = 0; i < site->count; i++) {
        uint16_t flags = argument_instr(site, i)->flags;
        Term *argument = site->arguments[i].term;
        bool is_table = is_hidden_table(site, i);
        if (!is_table && !argument->has_object && !(flags & IR_POINTER))
            continue;
        const Uses *uses =
            uses_of_argument(flags & IR_BY_ADDRESS ? NULL : callee, i, flags & IR_READ_ONLY);
        if (is_table)
            give_table(site, path, callee, pointer, i, uses);
        list_given(site->run, argument, uses, given);
    }
    path->memory =
        memory_after_call(site->run, path->memory, callee, pointer ? pointer->entity : NULL, given);
}

/* The callee's own verdicts take each entry that it is pointed to for a table's. */
static void doubt_given_entries(const Site *site, const Path *path)
{
    Run *run = site->run;
    for (unsigned i = 0; i < site->count; i++) {
        Term *pointer = site->arguments[i].term;
        IrKind kind = argument_instr(site, i)->kind;
        if (!g_hash_table_contains(run->workspace->shown, address_split(pointer, 0).base))
            continue;
        Value value = unknown_value(
            run, 64, kind, 0, (Origin){.what = "an entry that a call may store, past a budget"});
        g_ptr_array_add(run->stores,
                        ARENA_NEW(&run->arena, Store, run->workspace->point, path->guard, value,
                                  site->arguments[i], value.term, .kind = kind));
    }
}

static Value enter_or_skip(const Site *site, Path *path, Entity *callee, bool wanted)
{
    Run *run = site->run;
    bool readable = callee->body && !(callee->body->flags & IR_BROKEN);
    bool is_needed = readable && must_enter(site, callee);
    if (readable && (wanted || is_needed || is_worth_entering(site, callee)) &&
        can_enter(site, callee)) {
        if (may_be_overridden(callee))
            add_unique(run->to_load, callee);
        Maker maker = maker_of(run);
        Invocation *invocation = invoke(run, callee, site->arguments, site->count);
        invocation->has_unseen_peers |= has_unseen_peers(site, callee);
        Value result = enter_function(run, path, invocation);
        if (result.term && site->instr->width)
            return value_resize(&maker, result, false, site->instr->width);
        return unknown_result(site, "a function that returns no value", NULL);
    }
    if (is_needed && !is_followed(callee))
        doubt_given_entries(site, path);
    skip_call(site, path, callee, NULL);
    return unknown_result(site, "the result of a call", callee);
}

static Value call_function(const Site *site, Path *path, Entity *callee)
{
    Run *run = site->run;
    IrBlockFunction block_function = ir_block_function(callee->name, site->count);
    if (block_function) {
        call_block_function(run, path, block_function, site->arguments);
        return site->arguments[0];
    }
    /* The overlay's exchange.h asks this. */
    if (run->options.is_alone && g_str_equal(callee->name, "pteflow_wins_race"))
        return value_plain(term_constant(1, site->instr->width));
    Call seen = {run->workspace->point, path->guard, callee, site->arguments,
                 .argument_count = site->count};
    Call *call = &seen;
    if (callee->traits & TRAIT_WATCHED)
        g_ptr_array_add(run->calls,
                        call = memcpy(ARENA_ARRAY(&run->arena, Call, 1), &seen, sizeof seen));
    run->workspace->path = path;
    call->result =
        enter_or_skip(site, path, callee,
                      run->options.hook && run->options.hook(run, call, run->options.hook_data));
    call->stores_before = run->stores->len;
    return call->result;
}

typedef struct {
    const Site *site;
    Path before, after;
    Value result;
} Dispatch;

static void call_one(Dispatch *dispatch, Term *condition, Entity *callee, const Origin *pointer)
{
    Site site = *dispatch->site;
    Path path = dispatch->before;
    path.guard = guard_add(site.run, path.guard, condition);
    site.path = &path;
    Value result = callee ? call_function(&site, &path, callee)
                          : unknown_result(&site, "the result of a call through a pointer",
                                           pointer ? pointer->entity : NULL);
    if (!callee)
        skip_call(&site, &path, NULL, pointer);
    /* A pointer that the callers supply makes the result theirs to tell. */
    if (!callee && pointer && result.term && origin_of(result.term))
        ((Origin *)origin_of(result.term))->root = pointer->root;
    Maker maker = maker_of(site.run);
    Term *taken = path_join(site.run, &dispatch->after, &path);
    if (result.term)
        dispatch->result =
            dispatch->result.term ? value_choose(&maker, taken, result, dispatch->result) : result;
}

/* A function in a table that travels as an argument is called only where that table is given. */
static bool may_be_called(const Site *site, Entity *target, const Origin *pointer)
{
    const Uses *uses = uses_of_address(target);
    bool only_travels = true;
    EACH (const Entity, holder, uses->holders)
        only_travels &= holder->class == ENTITY_VARIABLE;
    bool is_for_callers =
        pointer && pointer->entity && pointer->entity->class == ENTITY_FIELD &&
        (only_travels || site->run->workspace->point.invocation->function->unit->is_model);
    return g_hash_table_contains(uses->places, site->instr) && !is_for_callers &&
           (is_followed(target) ? !site->run->options.is_shallow
                                : site->run->program->environment.entering != ENTER_NONE);
}

static void call_case(Term *pointer, G_GNUC_UNUSED int64_t offset, Term *condition, void *data)
{
    Dispatch *dispatch = data;
    Entity *callee = entity_of(object_of(pointer));
    if (callee && callee->class == ENTITY_FUNCTION) {
        call_one(dispatch, condition, callee, NULL);
        return;
    }
    /* A null pointer is a case only if there is no other. */
    if (term_is(pointer, 0)) {
        dispatch->after = dispatch->before;
        dispatch->result =
            unknown_result(dispatch->site, "the result of a call through a null pointer", NULL);
        return;
    }
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    list_targets(dispatch->site->run->workspace->point.invocation->function, targets);
    EACH (Entity, target, targets) {
        if (!may_be_called(dispatch->site, target, origin_of(pointer)))
            continue;
        Term *chosen = new_choice();
        call_one(dispatch, term_and(condition, chosen), target, NULL);
        condition = term_and(condition, term_not(chosen));
    }
    call_one(dispatch, condition, NULL, origin_of(pointer));
}

Value execute_call(Activation *a, Path *path, const IrInstr *instr)
{
    Run *run = a->run;
    unsigned count = (unsigned)instr->imm;
    Site site = {run, path, instr, ARENA_ARRAY(&run->arena, Value, count), count};
    for (unsigned i = 0; i < count; i++)
        site.arguments[i] = a->values[argument_instr(&site, i) - a->code];
    if (instr->op == IR_CALL)
        return call_function(&site, path, symbol_in(a->invocation->function, instr->a));
    Dispatch dispatch = {.site = &site, .before = *path};
    pointer_cases(a->values[instr->a].term, 0, call_case, &dispatch);
    *path = dispatch.after;
    return dispatch.result;
}
