/*
 * Which calls are entered. Some must be, or a store would go unjudged. For the others it is only a
 * matter of precision and speed: a call that is left out may change whatever it can reach.
 */
#include "eval/evaluator.h"

static bool is_local(Term *pointer)
{
    const Object *object = object_of(address_split(pointer, 0).base);
    return object && !object->entity;
}

bool is_hidden_table(const Site *site, unsigned index)
{
    const IrInstr *argument = argument_instr(site, index);
    Role told = target_role(site->run->program, argument->kind, argument->flags);
    Access entry;
    return !(argument->flags & (IR_BY_ADDRESS | IR_VARIADIC)) && !site->run->options.is_shallow &&
           told != ROLE_ENTRY && told != ROLE_RAW_ENTRY &&
           points_to_entry(site->run, site->arguments[index].term, &entry);
}

typedef struct {
    const Site *site;
    bool gives_callback, gives_made_entry;
} Gift;

static void look_at_gift(Term *pointer, int64_t offset, G_GNUC_UNUSED Term *condition, void *data)
{
    Gift *gift = data;
    Run *run = gift->site->run;
    Address at = address_split(pointer, offset);
    const Object *object = object_of(at.base);
    gift->gives_callback |= entity_of(object) && is_followed(object->entity);
    if (!g_hash_table_contains(run->workspace->shown, at.base))
        return;
    Access whole = {.at = at, .width = object ? (unsigned)object->size : 0, .role = ROLE_ENTRY};
    bool is_one_entry =
        object && !object->entity && object->size <= 64 && !object->held && !at.offset;
    gift->gives_made_entry |=
        !is_one_entry || !is_table_copy(memory_read(run, gift->site->path->memory, &whole).term);
}

/* A callee takes what a pointer to entries leads to for a table's, and so for right. */
bool must_enter(const Site *site, Entity *callee)
{
    if (site->run->options.is_shallow || site->run->options.any_arguments)
        return false;
    if (is_followed(callee))
        return true;
    Gift gift = {.site = site, .gives_made_entry = site->run->workspace->has_loose_entry};
    for (unsigned i = 0; i < site->count; i++) {
        if (argument_instr(site, i)->flags & IR_POINTER || site->arguments[i].term->has_object)
            pointer_cases(site->arguments[i].term, 0, look_at_gift, &gift);
        const Uses *uses = is_hidden_table(site, i) ? uses_of_argument(callee, i, false) : NULL;
        if (gift.gives_callback ||
            (uses && (uses->writers->len || uses->fields->len ||
                      (uses->is_written_unseen && argument_instr(site, i)->flags & IR_POINTER))))
            return true;
    }
    return gift.gives_made_entry && leads_to_store(callee);
}

bool is_worth_entering(const Site *site, Entity *callee)
{
    Program *program = site->run->program;
    const IrInstr *instr = site->instr;
    if (program->environment.entering && !callee->unit->is_model)
        return program->environment.entering == ENTER_ALL;
    if (is_traced(callee))
        return true;
    bool takes_flags = false, takes_local = false, takes_entry = false;
    for (unsigned i = 0; i < site->count; i++) {
        const IrInstr *argument = argument_instr(site, i);
        takes_flags |= site->arguments[i].flow != NULL;
        takes_local |= argument->flags & IR_POINTER && is_local(site->arguments[i].term);
        takes_entry |= is_flag_role(target_role(program, argument->kind, argument->flags)) ||
                       (argument->flags & IR_POINTER && is_hidden_table(site, i));
    }
    bool used = instr->width && !(instr->flags & IR_UNUSED);
    if (!used && !takes_local && !takes_entry)
        return false;
    Bulk bulk = bulk_of(callee);
    if (bulk.size == SIZE_TINY || callee->unit->is_model)
        return true;
    /* That includes a pointer to an entry: it is the same entry if it is looked up again. */
    bool gives_flags = used && is_flag_role(program->environment.roles[instr->kind]);
    if (gives_flags && (!(instr->flags & IR_TARGET) || takes_local))
        return bulk.size <= SIZE_MEDIUM || entity_in_header(callee);
    return used && bulk.size <= SIZE_SMALL && (gives_flags || takes_flags || bulk.senses);
}

/* As far as they are flags or switches; addresses may differ. */
static bool has_same_arguments(const Invocation *invocation, const Site *site)
{
    for (unsigned i = 0; i < MIN(site->count, invocation->argument_count); i++)
        if ((site->arguments[i].flow ||
             (site->arguments[i].term->width <= 32 && term_is_constant(site->arguments[i].term))) &&
            site->arguments[i].term != invocation->arguments[i].term)
            return false;
    return true;
}

bool can_enter(const Site *site, const Entity *callee)
{
    Run *run = site->run;
    const Invocation *invocation = run->workspace->point.invocation;
    unsigned active = 0;
    bool repeats = false;
    for (const Invocation *outer = invocation; outer; outer = outer->caller) {
        active += outer->function == callee;
        repeats |= outer->function == callee && has_same_arguments(outer, site);
    }
    /* An accessor gets a reserve, so that its store is counted as unknown and does not vanish. */
    unsigned reserve = is_followed(callee) && entity_in_header(callee) ? 2 : 1;
    bool affordable = invocation &&
                      !over_budget(BUDGET_CALL_DEPTH, invocation->depth / reserve + 1) &&
                      !over_budget(BUDGET_RUN_STEPS, run->workspace->steps / reserve);
    bool recurs = over_budget(repeats ? BUDGET_RECURSION : BUDGET_DESCENT, active + 1);
    run->exhausted |= !affordable || (is_followed(callee) && recurs && !repeats);
    return affordable && !recurs;
}
