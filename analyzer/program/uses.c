#include "program/uses.h"

#include "base/budgets.h"
#include "program/carriers.h"

typedef struct {
    Uses *uses;
    const Entity *subject; /* NULL for an argument */
    bool follows_holders;
    bool is_exact; /* as in Arrival */
    GArray *arrivals;
    GHashTable *seen;
} Search;

typedef struct {
    Uses uses;
    unsigned generation;
} Known;

typedef struct {
    Known *address, *travel, *parameters[FOLLOWED_PARAMETERS];
} KnownUses;

static const Uses *travel_of(Entity *variable);

bool is_primitive(const Entity *function)
{
    return ir_block_function(function->name, 3) ||
           (!function->body && (g_str_has_prefix(function->name, "__builtin_") ||
                                g_str_has_prefix(function->name, "pteflow_")));
}

static void arrive(Search *search, Arrival arrival)
{
    const Digest parts[] = {arrival.function->id,
                            arrival.way,
                            arrival.was_held,
                            arrival.source ? arrival.source->id : 0,
                            arrival.position,
                            arrival.callbacks.null,
                            arrival.callbacks.function
                                ? arrival.callbacks.function->id + arrival.callbacks.position
                                : 0};
    if (g_hash_table_add(search->seen, GSIZE_TO_POINTER(digest_bytes(0, parts, sizeof parts))))
        g_array_append_val(search->arrivals, arrival);
}

static void arrive_in_all(Search *search, const GPtrArray *functions, Way way, const Entity *source)
{
    EACH (Entity, function, functions)
        arrive(search, (Arrival){function, way, way == FROM_HOLDER, .source = source});
}

static void lose(Uses *uses)
{
    uses->is_kept = uses->is_lost = true;
}

static bool reaches_substitute(const Uses *uses)
{
    EACH (const Entity, function, uses->visited)
        if (function->unit->is_model)
            return true;
    return false;
}

/* A variable that is only handed down is read in the functions that it is handed to. Otherwise a
 * field is read wherever it is named. */
static void hold(Search *search, Entity *variable, Entity *field)
{
    Uses *uses = search->uses;
    uses->is_kept = true;
    if (!search->follows_holders ||
        (field && search->is_exact && search->subject->class == ENTITY_VARIABLE &&
         ((const Entity *)field->containers->pdata[0])->traits & TRAIT_PRIVATE_SPACE))
        return;
    const Uses *travel =
        variable && !(field && field->traits & TRAIT_STORE_HOOK) ? travel_of(variable) : NULL;
    bool has_own_readers = travel && !travel->is_kept && !travel->is_copied_from &&
                           (field ? variable->referrers->len > 0 : !variable->is_pointed_to);
    uses->is_lost |= field && (field->is_in_union || field->exposers->len);
    if (has_own_readers) {
        add_unique(uses->holders, variable);
        if (variable->is_pointed_to)
            add_unique(uses->tables, variable);
        arrive_in_all(search, travel->visited, FROM_HOLDER, field ? field : variable);
    } else if (field) {
        add_unique(uses->holders, field);
        arrive_in_all(search, field->referrers, FROM_HOLDER, field);
        if (travel && reaches_substitute(travel))
            add_unique(uses->tables, variable);
    } else {
        uses->is_lost = true;
        if (variable)
            arrive_in_all(search, variable->referrers, FROM_HOLDER, variable);
    }
}

static void write_through(Search *search, const Carriers *carriers, const IrInstr *instr)
{
    Uses *uses = search->uses;
    Entity *function = carriers->arrival.function;
    const Entity *subject = search->subject;
    bool is_scalar = instr->op == IR_STORE;
    /* The scan lists a variable's own writers, and those that replace a record by its like. */
    if (subject && (is_scalar ? addressed_symbol(function, instr->a) == subject
                              : subject->class == ENTITY_RECORD && instr->name))
        return;
    if (is_scalar && instr->name)
        add_unique(uses->fields, linked_field(function, instr));
    else
        add_unique(uses->writers, function);
}

static void give_to_unseen(Uses *uses, bool is_read_only)
{
    if (!is_read_only) {
        uses->is_written_unseen = true;
        lose(uses);
    }
}

static void give(Search *search, const Carriers *carriers, const IrInstr *call, unsigned position)
{
    Entity *callee = call->op == IR_CALL ? linked_symbol(carriers->arrival.function, call->a)
                                         : function_at(carriers, call->a);
    const IrInstr *argument = call - call->imm + position;
    if (argument->flags & IR_BY_ADDRESS) {
        search->uses->is_copied_from = true;
    } else if (callee && is_primitive(callee)) {
        search->uses->is_copied_from = true;
        if (!(argument->flags & IR_READ_ONLY))
            write_through(search, carriers, call);
    } else if (callee && is_readable(callee) && position < callee->body->parameter_count) {
        arrive(search, (Arrival){callee, AS_PARAMETER, carriers->arrival.was_held, NULL, position,
                                 .callbacks = callbacks_of(carriers, call)});
    } else {
        search->uses->is_copied_from = true;
        give_to_unseen(search->uses, argument->flags & IR_READ_ONLY);
        if (callee && !callee->body)
            add_unique(search->uses->unloaded, callee);
    }
}

static void note_call(Search *search, const Carriers *carriers, const IrInstr *call)
{
    Uses *uses = search->uses;
    if (call->op == IR_CALL_POINTER && is_null(carriers, call->a))
        return;
    for (unsigned i = 0; i < call->imm; i++)
        if (carriers->values[(call - call->imm + i)->a])
            give(search, carriers, call, i);
    if (call->op != IR_CALL_POINTER || !carriers->values[call->a])
        return;
    uses->is_called_as_argument |=
        !carriers->arrival.was_held && carriers->arrival.way == AS_PARAMETER;
    if (carriers->arrival.was_held) {
        add_unique(uses->callers, carriers->arrival.function);
        g_hash_table_add(uses->places, (void *)call);
    }
}

static void note_use(Search *search, const Carriers *carriers, const IrInstr *instr)
{
    const Entity *function = carriers->arrival.function;
    bool as_a = IR_OPS[instr->op].a == OPERAND_VALUE && carriers->values[instr->a],
         as_b = IR_OPS[instr->op].b == OPERAND_VALUE && carriers->values[instr->b];
    switch (instr->op) {
    case IR_SET:
        if (as_b && (instr->name || linked_slots(function)[instr->a].flags & IR_IN_MEMORY))
            hold(search, NULL, linked_field(function, instr));
        break;
    case IR_LOAD:
        search->uses->is_copied_from |=
            as_a && instr->flags & (IR_IN_WORD | IR_IN_UNION) && !instr->name;
        break;
    case IR_STORE:
        if (as_b)
            hold(search, addressed_symbol(function, instr->a), linked_field(function, instr));
        if (as_a)
            write_through(search, carriers, instr);
        break;
    case IR_COPY:
    case IR_ZERO:
    case IR_CLOBBER:
        search->uses->is_copied_from |= as_b;
        if (as_a)
            write_through(search, carriers, instr);
        break;
    case IR_CALL:
    case IR_CALL_POINTER:
        note_call(search, carriers, instr);
        break;
    case IR_RETURN:
        search->uses->is_copied_from |= as_b;
        /* A caller that gave it has already taken the result for it. */
        if (as_b && !(instr->flags & IR_BY_ADDRESS) &&
            (carriers->arrival.way != AS_PARAMETER || search->is_exact))
            lose(search->uses);
        search->uses->is_kept |= as_b && !search->subject && !(instr->flags & IR_BY_ADDRESS);
        break;
    default:
        if ((as_a || as_b) && instr->op < IR_EQ && (search->is_exact || !keeps_address(instr->op)))
            lose(search->uses);
        break;
    }
}

static void follow_arrival(Search *search, Arrival arrival)
{
    arrival.is_exact = search->is_exact;
    g_auto(Carriers) carriers = find_carriers(arrival);
    add_unique(search->uses->visited, arrival.function);
    if (arrival.way == AS_PARAMETER) {
        const IrSlot *slot = &linked_slots(arrival.function)[arrival.position];
        g_hash_table_add(search->uses->places, (void *)slot);
        if (slot->flags & IR_IN_MEMORY)
            lose(search->uses);
    }
    for (uint32_t i = 0; i < arrival.function->body->instr_count; i++)
        note_use(search, &carriers, &carriers.code[i]);
}

static Digest digest_uses(const Uses *uses)
{
    const bool facts[] = {uses->is_kept, uses->is_lost, uses->is_written_unseen,
                          uses->is_copied_from, uses->is_called_as_argument};
    const GPtrArray *lists[] = {uses->writers, uses->fields,  uses->unloaded, uses->holders,
                                uses->tables,  uses->callers, uses->visited};
    Digest digest = digest_bytes(g_hash_table_size(uses->places), facts, sizeof facts);
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        digest = digest_entities(digest, lists[i]);
    return digest;
}

static void finish(Search *search)
{
    Uses *uses = search->uses;
    Budget budget = search->follows_holders || search->subject ? BUDGET_ADDRESS_FUNCTIONS
                                                               : BUDGET_PARAMETER_FUNCTIONS;
    /* Nothing is to be gained from knowing more of an argument that anything may happen to. */
    for (unsigned i = 0; i < search->arrivals->len &&
                         (search->subject || !uses->is_written_unseen || !uses->writers->len);
         i++) {
        if (over_budget(budget, i + 1)) {
            give_to_unseen(uses, false);
            break;
        }
        follow_arrival(search, g_array_index(search->arrivals, Arrival, i));
    }
    uses->digest = digest_uses(uses);
    g_array_unref(search->arrivals);
    g_hash_table_unref(search->seen);
}

static GPtrArray *emptied(Program *program, GPtrArray *list)
{
    if (!list)
        return program_own(program, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
    g_ptr_array_set_size(list, 0);
    return list;
}

/* Starts a search, unless the answer is known. */
static bool begin(Search *search, Program *program, Known **known)
{
    if (!*known)
        *known = ARENA_ARRAY(&program->arena, Known, 1);
    Uses *uses = search->uses = &(*known)->uses;
    if ((*known)->generation == program->generation)
        return false;
    (*known)->generation = program->generation;
    *uses = (Uses){.writers = emptied(program, uses->writers),
                   .fields = emptied(program, uses->fields),
                   .unloaded = emptied(program, uses->unloaded),
                   .holders = emptied(program, uses->holders),
                   .tables = emptied(program, uses->tables),
                   .callers = emptied(program, uses->callers),
                   .visited = emptied(program, uses->visited),
                   .places = uses->places ? uses->places
                                          : program_own(program, g_hash_table_new(NULL, NULL),
                                                        (GDestroyNotify)g_hash_table_unref)};
    g_hash_table_remove_all(uses->places);
    search->arrivals = g_array_new(false, false, sizeof(Arrival));
    search->seen = g_hash_table_new(NULL, NULL);
    return true;
}

static const Uses *follow_name(Entity *entity, Known **known, bool follows_holders)
{
    Search search = {.subject = entity,
                     .follows_holders = follows_holders,
                     .is_exact = entity->class == ENTITY_FUNCTION ||
                                 value_role(entity->program, entity->declared.kind,
                                            entity->declared.flags) == ROLE_SPACE};
    if (begin(&search, entity->program, known)) {
        arrive_in_all(&search, entity->exposers ? entity->exposers : entity->referrers, BY_NAME,
                      entity);
        finish(&search);
    }
    return search.uses;
}

static const Uses *travel_of(Entity *variable)
{
    return follow_name(variable, &NOTE_OF(uses, variable, KnownUses)->travel, false);
}

/* A record's pointer that is stored without its type is taken to get that type back. */
const Uses *uses_of_address(Entity *entity)
{
    note_read(entity, READ_USES);
    return follow_name(entity, &NOTE_OF(uses, entity, KnownUses)->address,
                       entity->class != ENTITY_RECORD);
}

/* Of code that cannot be read. */
static const Uses *assumed_uses(bool writes, bool keeps)
{
    static Uses all[2][2];
    Uses *uses = &all[writes][keeps];
    if (!uses->writers)
        uses->writers = uses->fields = uses->unloaded = g_ptr_array_new();
    uses->is_written_unseen = writes;
    uses->is_kept = uses->is_lost = keeps;
    return uses;
}

const Uses *uses_of_argument(Entity *callee, unsigned position, bool is_read_only)
{
    if (callee && is_primitive(callee))
        return assumed_uses(!is_read_only, false);
    if (!callee || !is_readable(callee) ||
        position >= MIN(callee->body->parameter_count, FOLLOWED_PARAMETERS))
        return assumed_uses(!is_read_only, !is_read_only);
    note_read(callee, 1U << (FIRST_PARAMETER_BIT + position));
    Search search = {0};
    if (begin(&search, callee->program, &NOTE_OF(uses, callee, KnownUses)->parameters[position])) {
        arrive(&search, (Arrival){.function = callee, .way = AS_PARAMETER, .position = position});
        finish(&search);
    }
    return search.uses;
}

void list_targets(Entity *caller, GPtrArray *targets)
{
    note_read(caller, READ_TARGETS);
    EACH (Entity, target, caller->program->wanted_targets) {
        const Uses *uses =
            target->is_pointed_to
                ? follow_name(target, &NOTE_OF(uses, target, KnownUses)->address, true)
                : NULL;
        if (uses && g_ptr_array_find(uses->callers, caller, NULL)) {
            note_read(target, READ_FACTS);
            g_ptr_array_add(targets, target);
        }
    }
}
