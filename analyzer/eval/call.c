/* Calls: which are entered, and what the others are taken to do. */
#include "eval/machine.h"

enum {
    MAX_STEPS = 600000,
    MAX_DEPTH = 48,
    MAX_RECURSION = 2,
};

/* A call whose arguments are evaluated. */
typedef struct {
    Run *run;
    const IrInstr *instr;
    Value *arguments;
    unsigned count;
} Site;

static const IrInstr *argument_instr(const Site *site, unsigned index)
{
    return site->instr - site->count + index;
}

static Entity *function_at(const Run *run, const Term *pointer)
{
    const Object *object = object_of(pointer);
    consult(run->program, object ? object->entity : NULL, CONSULT_FACTS);
    return object && object->entity && object->entity->class == ENTITY_FUNCTION ? object->entity
                                                                                : NULL;
}

static bool is_local(Term *pointer)
{
    const Object *object = object_of(address_split(pointer, 0).base);
    return object && !object->entity;
}

static bool is_worth_entering(const Site *site, Entity *callee)
{
    Program *program = site->run->program;
    const IrInstr *instr = site->instr;
    if (callee->followed || callee->traced)
        return true;
    bool takes_flags = false, takes_local = false, takes_entry = false;
    for (unsigned i = 0; i < site->count; i++) {
        const IrInstr *argument = argument_instr(site, i);
        const Entity *callback = function_at(site->run, site->arguments[i].term);
        if (callback && callback->followed)
            return true;
        takes_flags |= site->arguments[i].flow != NULL;
        takes_local |= argument->flags & IR_POINTER && is_local(site->arguments[i].term);
        takes_entry |=
            is_flag_role(target_role(program, argument->kind, argument->flags)) ||
            (argument->flags & IR_POINTER && is_noted_entry(site->run, site->arguments[i].term));
    }
    bool used = instr->width && !(instr->flags & IR_UNUSED);
    if (!used && !takes_local && !takes_entry)
        return false;
    consult(program, callee, CONSULT_BULK);
    Bulk bulk = bulk_of(program, callee);
    if (bulk.size == SIZE_TINY || callee->unit->is_model)
        return true;
    /* That includes a pointer to an entry: it is the same entry if it is looked up again. */
    bool gives_flags = used && is_flag_role(program->environment.roles[instr->kind]);
    if (gives_flags && (!(instr->flags & IR_TARGET) || takes_local))
        return bulk.size <= SIZE_MEDIUM || entity_in_header(callee);
    return used && bulk.size <= SIZE_SMALL && (gives_flags || takes_flags || bulk.senses);
}

static bool has_same_flags(const Frame *frame, const Site *site)
{
    for (unsigned i = 0; i < MIN(site->count, frame->argument_count); i++)
        if (site->arguments[i].flow && site->arguments[i].term != frame->arguments[i].term)
            return false;
    return true;
}

static bool can_enter(const Site *site, const Entity *callee)
{
    Run *run = site->run;
    const Frame *frame = run->machinery->point.frame;
    unsigned active = 0;
    bool repeats = false;
    for (const Frame *outer = frame; outer; outer = outer->caller) {
        active += outer->function == callee;
        repeats |= outer->function == callee && has_same_flags(outer, site);
    }
    /* An accessor gets a reserve, so that its store is counted as unknown and does not vanish. */
    unsigned reserve = callee->followed && entity_in_header(callee) ? 2 : 1;
    bool affordable =
        frame && frame->depth < MAX_DEPTH * reserve && run->machinery->steps < MAX_STEPS * reserve;
    run->exhausted |= !affordable || (callee->followed && active >= MAX_RECURSION && !repeats);
    return affordable && active < MAX_RECURSION;
}

Value call_directly(Run *run, Path *path, Entity *callee, const Value *arguments, unsigned count)
{
    Point point = run->machinery->point;
    Maker maker = maker_of(run);
    Value *passed = ARENA_ARRAY(&run->arena, Value, count);
    for (unsigned i = 0; i < count; i++) {
        const IrSlot *slot = i < callee->body->parameter_count ? &entity_slots(callee)[i] : NULL;
        Value value = slot ? value_as(&maker, arguments[i], role_of(run, slot->kind, slot->flags))
                           : arguments[i];
        passed[i] = value_pass(&maker, FLOW_ARGUMENT, value, callee);
    }
    return enter_function(run, path,
                          ARENA_NEW(&run->arena, Frame, callee, point.frame, point.instr, passed,
                                    count, point.frame->depth + 1));
}

static Value unknown_result(const Site *site, const char *what, Entity *entity)
{
    const IrInstr *instr = site->instr;
    if (!instr->width)
        return (Value){0};
    return unknown_value(site->run, instr->width, instr->kind, instr->flags,
                         (Origin){.what = what, .entity = entity});
}

/* A callee that may not write an object may still write what the object points to. */
static void add_held(Term *pointer, GPtrArray *pointers)
{
    const Object *object = pointer->has_object ? object_of(address_split(pointer, 0).base) : NULL;
    for (const Held *held = object ? object->held : NULL; held; held = held->next)
        g_ptr_array_add(pointers, held->object->address);
}

/* For a call through a pointer, `callee` is the field or variable that holds it, if any. */
static void skip_call(const Site *site, Path *path, Entity *callee)
{
    g_autoptr(GPtrArray) callees = g_ptr_array_new(), pointers = g_ptr_array_new();
    if (callee)
        g_ptr_array_add(callees, callee);
    for (unsigned i = 0; i < site->count; i++) {
        Entity *callback = function_at(site->run, site->arguments[i].term);
        uint16_t flags = argument_instr(site, i)->flags;
        if (callback)
            g_ptr_array_add(callees, callback);
        else if (flags & IR_POINTER ? !(flags & IR_READ_ONLY)
                                    : is_local(site->arguments[i].term) && !(flags & IR_BY_ADDRESS))
            g_ptr_array_add(pointers, site->arguments[i].term);
        else
            add_held(site->arguments[i].term, pointers);
    }
    if (pointers->len ||
        (callee && (callee->body || callee->class != ENTITY_FUNCTION || callees->len > 1)))
        path->memory = memory_after_call(site->run, path->memory, callees, pointers);
}

static bool call_block_function(const Site *site, Path *path, const char *name)
{
    IrBlockFunction kind = ir_block_function(name, site->count);
    if (!kind)
        return false;
    bool sets = kind == IR_BLOCK_SET;
    Term *to = site->arguments[0].term, *from = site->arguments[1].term,
         *size = site->arguments[2].term;
    Address target = address_split(to, 0);
    if (sets && term_is(from, 0) && term_is_constant(size) && target.base->op != TERM_CHOOSE)
        path->memory = memory_zero(site->run, path->memory, target, size->ones * 8);
    else
        copy_block(site->run, path, to, !sets && term_is_constant(size) ? from : NULL,
                   size->ones * 8);
    return true;
}

static Value call_function(const Site *site, Path *path, Entity *callee)
{
    Run *run = site->run;
    consult(run->program, callee, CONSULT_FACTS);
    if (call_block_function(site, path, callee->name))
        return site->arguments[0];
    Call call = {run->machinery->point, path->guard, callee, site->arguments, site->count};
    if (callee->traits & TRAIT_WATCHED)
        g_ptr_array_add(run->calls, memcpy(ARENA_ARRAY(&run->arena, Call, 1), &call, sizeof call));
    run->machinery->path = path;
    bool wanted = run->options.hook && run->options.hook(run, &call, run->options.hook_data);
    bool readable = callee->body && !(callee->body->flags & IR_BROKEN);
    if (readable && (wanted || is_worth_entering(site, callee)) && can_enter(site, callee)) {
        Maker maker = maker_of(run);
        Value result = call_directly(run, path, callee, site->arguments, site->count);
        if (result.term && site->instr->width)
            return value_resize(&maker, result, false, site->instr->width);
        return unknown_result(site, "a function that returns no value", NULL);
    }
    skip_call(site, path, callee);
    return unknown_result(site, "the result of a call", callee);
}

typedef struct {
    const Site *site;
    Entity *field; /* that the pointer was read from */
    Path before, after;
    Value result;
} Dispatch;

static void call_one(Dispatch *dispatch, Term *condition, Entity *callee, Entity *wanted)
{
    Run *run = dispatch->site->run;
    Entity *variable = wanted && wanted->class == ENTITY_VARIABLE ? wanted : NULL;
    Path path = dispatch->before;
    path.guard = guard_add(run, path.guard, condition);
    Value result =
        callee ? call_function(dispatch->site, &path, callee)
               : unknown_result(dispatch->site, "the result of a call through a pointer", wanted);
    if (!callee)
        skip_call(dispatch->site, &path, dispatch->field ? dispatch->field : variable);
    Maker maker = maker_of(run);
    Term *taken = path_join(run, &dispatch->after, &path);
    if (result.term)
        dispatch->result =
            dispatch->result.term ? value_choose(&maker, taken, result, dispatch->result) : result;
}

static void call_case(Term *pointer, G_GNUC_UNUSED int64_t offset, Term *condition, void *data)
{
    Dispatch *dispatch = data;
    Entity *callee = function_at(dispatch->site->run, pointer);
    const Origin *origin = origin_of(pointer);
    if (!callee && dispatch->field) {
        EACH (Entity, candidate, dispatch->field->pointers) {
            consult(dispatch->site->run->program, candidate, CONSULT_FACTS);
            Term *chosen = candidate->followed ? new_choice() : term_truth(false);
            if (candidate->followed)
                call_one(dispatch, term_and(condition, chosen), candidate, NULL);
            condition = term_and(condition, term_not(chosen));
        }
    }
    call_one(dispatch, condition, callee, origin ? origin->entity : NULL);
    /* A pointer that the callers supply makes the result theirs to tell. */
    const Origin *result = dispatch->result.term ? origin_of(dispatch->result.term) : NULL;
    if (!callee && origin && result)
        ((Origin *)result)->root = origin->root;
}

Value execute_call(Activation *a, Path *path, const IrInstr *instr)
{
    Run *run = a->run;
    Unit *unit = a->frame->function->unit;
    unsigned count = (unsigned)instr->imm;
    Site site = {run, instr, ARENA_ARRAY(&run->arena, Value, count), count};
    for (unsigned i = 0; i < count; i++)
        site.arguments[i] = a->values[argument_instr(&site, i) - a->code];
    if (instr->op == IR_CALL)
        return call_function(&site, path, unit->symbols[instr->a]);
    const IrInstr *source = &a->code[instr->a];
    Dispatch dispatch = {.site = &site, .before = *path};
    if (source->op == IR_LOAD || source->op == IR_GET)
        dispatch.field = program_field(run->program, unit, source->name);
    consult(run->program, dispatch.field, CONSULT_FACTS);
    pointer_cases(a->values[instr->a].term, 0, call_case, &dispatch);
    *path = dispatch.after;
    return dispatch.result;
}
