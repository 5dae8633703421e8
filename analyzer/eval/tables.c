/*
 * Which memory is a page table is told by where its address comes from. A pointer to entries that
 * the run is given, or makes from a number, leads into one, whatever type it is used with later.
 * An entry in a local variable, a small variable or a field is a plain value.
 */
#include "eval/evaluator.h"

typedef struct {
    IrKind kind;
    unsigned width;
    int64_t start;    /* the lowest offset at which an entry was seen */
    bool is_doubtful; /* it may be a copy: writes are stores, but reads are not trusted */
    Entity *field;    /* if this describes a field of flags instead */
} Layout;

static bool is_entry_role(Role role)
{
    return role == ROLE_ENTRY || role == ROLE_RAW_ENTRY;
}

static bool is_plain_object(const Object *object)
{
    return object && (!object->entity || object->entity->declared.flags & IR_READ_ONLY ||
                      (object->size && object->size / 8 < IR_SMALLEST_TABLE));
}

static bool is_sum(const Term *term)
{
    return term->op == IR_ADD || term->op == IR_SUB;
}

/* It may as well lead to a copy that someone else has made. */
static bool is_untyped(const Term *base)
{
    while (is_sum(base))
        base = base->a;
    if (origin_of(base) && origin_of(base)->first && is_untyped(origin_of(base)->first))
        return true;
    if (base->op == TERM_CHOOSE && base->has_object)
        return is_untyped(base->a->has_object ? base->a : base->b);
    return is_plain_object(object_of(base)) || (origin_of(base) && origin_of(base)->is_untyped);
}

static const Layout *table_at(const Run *run, const Term *base)
{
    const Layout *table = NULL;
    while (!(table = g_hash_table_lookup(run->workspace->tables, base)) && is_sum(base))
        base = base->a;
    return table;
}

bool is_known_table(const Run *run, Term *base)
{
    return table_at(run, base) && !table_at(run, base)->is_doubtful;
}

bool may_point_to_copy(const Access *access)
{
    const Entity *holder = access->field ? access->field : entity_of(object_of(access->at.base));
    return holder && holder->points_to_copy;
}

static const Layout *note_table(Run *run, Address at, const Access *access, bool is_doubtful)
{
    Layout *table = g_hash_table_lookup(run->workspace->tables, at.base);
    if (!table)
        g_hash_table_insert(run->workspace->tables, at.base,
                            table = ARENA_NEW(&run->arena, Layout, access->kind, access->width,
                                              at.offset, is_doubtful, NULL));
    table->start = MIN(table->start, at.offset);
    return table;
}

/* A pointer to numbers of an entry's type may as well lead to any variable of that size. */
static bool is_doubtful_at(const Run *run, Term *base, Role role)
{
    const Layout *table = table_at(run, base);
    return table ? table->is_doubtful
                 : is_untyped(base) || (role == ROLE_RAW_ENTRY && !object_of(base));
}

static Key member_key(Address at)
{
    return (Key){at.base, at.index, NULL, at.offset};
}

static const Layout *member_at(const Run *run, Address at, unsigned width)
{
    for (int64_t size = 64; size >= 32; size /= 2) {
        Key key = member_key((Address){at.base, at.index, at.offset & -size});
        const Layout *member = g_hash_table_lookup(run->workspace->members, &key);
        if (member && at.offset + width <= member->start + member->width)
            return member;
    }
    return NULL;
}

typedef struct {
    Run *run;
    Access access;
    bool found;
} Visit;

static void note_case(Term *pointer, int64_t offset, G_GNUC_UNUSED Term *condition, void *data)
{
    const Visit *visit = data;
    const Access *access = &visit->access;
    Run *run = visit->run;
    Address at = address_split(pointer, offset);
    if (access->field && (is_checked_field(access->field) || !table_at(run, at.base)))
        key_insert(run, run->workspace->members, member_key(at),
                   ARENA_NEW(&run->arena, Layout, access->kind, access->width, at.offset, false,
                             access->field));
    if (!is_entry_role(access->role) || is_checked_field(access->field))
        return;
    if (access->field || is_plain_object(object_of(at.base)) || member_at(run, at, access->width))
        g_hash_table_add(run->workspace->shown, at.base);
    else
        note_table(run, at, access, is_doubtful_at(run, at.base, access->role));
}

void note_entry_address(Run *run, Term *pointer, Access access)
{
    pointer_cases(pointer, access.at.offset, note_case, &(Visit){run, access, false});
}

static Access laid_out(const Run *run, const Layout *layout, Address at, bool trusts)
{
    return (Access){.at = at,
                    .width = layout->width,
                    .field = layout->field,
                    .kind = layout->kind,
                    .role = run->program->environment.roles[layout->kind],
                    .is_entry = !layout->field || is_checked_field(layout->field),
                    .may_be_copy = layout->is_doubtful,
                    .trusts = trusts};
}

Access locate(Run *run, Access access, Term *pointer, int64_t offset, bool writes)
{
    Address at = access.at = address_split(pointer, offset);
    bool is_view = !access.field || access.flags & IR_IN_WORD;
    if ((access.is_entry = is_checked_field(access.field)))
        return access;
    const Layout *member = is_view ? member_at(run, at, access.width) : NULL;
    if (member)
        return laid_out(run, member, (Address){at.base, at.index, member->start}, access.trusts);
    if (is_plain_object(object_of(at.base)))
        return access;
    const Layout *table = table_at(run, at.base);
    if (!access.field && is_entry_role(access.role)) {
        access.may_be_copy =
            note_table(run, at, &access, is_doubtful_at(run, at.base, access.role))->is_doubtful;
        access.is_entry = !access.may_be_copy || writes;
        return access;
    }
    if (!table || (table->is_doubtful && !(writes && is_view)) ||
        (!is_view &&
         (at.offset < table->start || at.offset >= table->start + INT64_C(8) * IR_SMALLEST_TABLE)))
        return access;
    at.offset &= -(int64_t)table->width;
    if (access.at.offset + access.width <= at.offset + table->width)
        return laid_out(run, table, at, access.trusts);
    return laid_out(
        run,
        &(Layout){.kind = table->kind, .width = access.width, .is_doubtful = table->is_doubtful},
        access.at, access.trusts);
}

static void find_entry(Term *pointer, int64_t offset, G_GNUC_UNUSED Term *condition, void *data)
{
    Visit *visit = data;
    Access access = locate(visit->run, (Access){.width = 8}, pointer, offset, true);
    if (access.is_entry) {
        visit->access = access;
        visit->found = true;
    }
}

bool points_to_entry(Run *run, Term *pointer, Access *entry)
{
    Visit visit = {.run = run};
    if (pointer->width == run->workspace->point.invocation->function->unit->ir->pointer_width)
        pointer_cases(pointer, 0, find_entry, &visit);
    *entry = visit.access;
    entry->at = (Address){0};
    return visit.found;
}

static void find_plain(Term *pointer, int64_t offset, G_GNUC_UNUSED Term *condition, void *data)
{
    Visit *visit = data;
    Address at = address_split(pointer, offset);
    visit->found |= is_plain_object(object_of(at.base)) ||
                    is_doubtful_at(visit->run, at.base, ROLE_NONE) || member_at(visit->run, at, 8);
}

void inherit_table(Run *run, Term *moving, Term *first)
{
    Visit visit = {.run = run};
    pointer_cases(first, 0, find_plain, &visit);
    if (points_to_entry(run, first, &visit.access) && !visit.access.field)
        note_table(run, (Address){.base = moving}, &visit.access, visit.found);
    ((Origin *)moving->symbol->owner)->is_untyped = visit.found;
}

void note_stored_pointer(Run *run, const Access *access, Entity *holder, Value pointer)
{
    Access entry;
    if (holder && (access->flags & IR_POINTER || !pointer.flow) &&
        !is_entry_role(run->program->environment.roles[access->target]) &&
        !table_held_by(holder).width && points_to_entry(run, pointer.term, &entry) && !entry.field)
        g_array_append_vals(run->table_holders,
                            &(TableHolder){holder, {entry.kind, (uint8_t)entry.width}}, 1);
}

void note_read_pointer(Run *run, const Access *access, Term *pointer)
{
    const Entity *holder = access->field ? access->field : entity_of(object_of(access->at.base));
    HeldTable held = holder ? table_held_by(holder) : (HeldTable){0};
    if (held.width && is_traced(holder))
        note_entry_address(run, pointer,
                           (Access){.width = held.width,
                                    .kind = held.kind,
                                    .role = run->program->environment.roles[held.kind]});
}

static bool is_copy_within(const Term *value, unsigned depth)
{
    if (value->op == TERM_CHOOSE && !over_budget(BUDGET_CHOICE_DEPTH, depth + 1))
        return is_copy_within(value->a, depth + 1) && is_copy_within(value->b, depth + 1);
    return term_is(value, 0) || (term_is_class(value, SYMBOL_ENTRY) && !origin_of(value)->entity);
}

bool is_table_copy(const Term *value)
{
    return is_copy_within(value, 0);
}
