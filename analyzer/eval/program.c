#include "program/program.h"

#include "eval/run.h"

typedef struct {
    Entity *leaf;
    bool only_assembly;
} Replacement;

Program *program_new(const Environment *environment,
                     const char *(*relative)(const void *context, const char *path),
                     const void *context)
{
    Program *program = g_new(Program, 1);
    *program = (Program){.environment = *environment,
                         .units = g_ptr_array_new(),
                         .entities = g_ptr_array_new(),
                         .kept = g_ptr_array_new_with_free_func((GDestroyNotify)run_free),
                         .externals = g_hash_table_new(NULL, NULL),
                         .fields = g_hash_table_new(NULL, NULL),
                         .leaves = g_hash_table_new(NULL, NULL),
                         .stack_records = g_hash_table_new(NULL, NULL),
                         .unlinked = g_ptr_array_new(),
                         .by_id = g_hash_table_new(NULL, NULL),
                         .consulted = g_ptr_array_new(),
                         .learned = g_array_new(false, false, sizeof(LoopChange)),
                         .generation = 1,
                         .relative = relative,
                         .context = context};
    return program;
}

void program_free(Program *program)
{
    g_ptr_array_unref(program->kept);
    EACH (Entity, entity, program->entities) {
        g_ptr_array_unref(entity->referrers);
        g_ptr_array_unref(entity->writers);
        g_ptr_array_unref(entity->overwriters);
        g_ptr_array_unref(entity->pointers);
        g_clear_pointer(&entity->reaches_writer, g_hash_table_unref);
        g_clear_pointer(&entity->loop_changes, g_array_unref);
    }
    EACH (Unit, unit, program->units)
        g_hash_table_unref(unit->privates);
    g_ptr_array_unref(program->entities);
    g_ptr_array_unref(program->units);
    g_ptr_array_unref(program->unlinked);
    g_ptr_array_unref(program->consulted);
    g_array_unref(program->learned);
    g_hash_table_unref(program->by_id);
    g_hash_table_unref(program->externals);
    g_hash_table_unref(program->fields);
    g_hash_table_unref(program->leaves);
    g_hash_table_unref(program->stack_records);
    arena_clear(&program->arena);
    terms_clear();
    g_free(program);
}

static void give_traits(const Program *program, Entity *entity, bool is_namesake)
{
    entity->is_namesake = is_namesake;
    entity->traits =
        is_namesake
            ? 0
            : GPOINTER_TO_UINT(g_hash_table_lookup(program->environment.traits, entity->name));
    /* Another image has variables of its own, which the kernel's boot code does not set. */
    if (*entity->image)
        entity->traits &= ~(unsigned)TRAIT_STATE;
}

static Entity *new_entity(Program *program, EntityClass class, const char *name, const char *image,
                          Digest scope)
{
    Entity *entity =
        ARENA_NEW(&program->arena, Entity, .class = class, .name = name, .image = image,
                  .referrers = g_ptr_array_new(), .writers = g_ptr_array_new(),
                  .overwriters = g_ptr_array_new(), .pointers = g_ptr_array_new());
    give_traits(program, entity, false);
    /* Static variables of different functions may share a name. */
    entity->id = digest_text(digest_text(scope + class, image), name);
    while (program_entity(program, entity->id))
        entity->id++;
    g_hash_table_insert(program->by_id, GSIZE_TO_POINTER(entity->id), entity);
    g_ptr_array_add(program->entities, entity);
    return entity;
}

static const char *external_key(const char *image, const char *name)
{
    return *image ? intern_printf("%s:%s", image, name) : g_intern_string(name);
}

Entity *program_find(const Program *program, const char *image, const char *name)
{
    return g_hash_table_lookup(program->externals, external_key(image, name));
}

static Entity *resolve(Program *program, Unit *unit, const IrSymbol *symbol)
{
    const char *name = g_intern_string(ir_string(unit->ir, symbol->name));
    bool is_private = symbol->flags & IR_PRIVATE;
    GHashTable *scope = is_private ? unit->privates : program->externals;
    const char *key = is_private ? name : external_key(unit->image, name);
    Entity *entity = g_hash_table_lookup(scope, key);
    if (!entity && is_private && unit->prelude && !strchr(name, '#'))
        entity = g_hash_table_lookup(unit->prelude->privates, name);
    if (!entity) {
        /* What follows a '#' only keeps equal names apart. */
        const char *shown =
            strchr(name, '#') ? intern_printf("%.*s", (int)strcspn(name, "#"), name) : name;
        entity =
            new_entity(program, symbol->flags & IR_FUNCTION ? ENTITY_FUNCTION : ENTITY_VARIABLE,
                       shown, unit->image, is_private ? unit->id : 0);
        entity->declared = *symbol;
        if (shown != name && entity->class == ENTITY_VARIABLE)
            give_traits(program, entity, true);
        g_hash_table_insert(scope, (void *)key, entity);
    }
    return entity;
}

/* A weak definition gives way, as do an extern inline one and a variable's without a value. */
static unsigned strength(const IrBody *body)
{
    if (!body)
        return 0;
    return body->flags & (IR_WEAK | IR_IN_HEADER) ? 1 : 2U + (body->instr_count > 0);
}

Unit *program_add(Program *program, const IrUnit *ir, const Unit *prelude, const char *image,
                  Digest id)
{
    Arena *arena = &program->arena;
    Unit *unit = ARENA_NEW(arena, Unit, .ir = ir, .prelude = prelude, .id = id, .image = image,
                           .symbols = ARENA_ARRAY(arena, Entity *, ir->symbols_count),
                           .fields = ARENA_ARRAY(arena, Entity *, ir->string_offsets_count),
                           .paths = ARENA_ARRAY(arena, const char *, ir->string_offsets_count),
                           .privates = g_hash_table_new(NULL, NULL));
    g_ptr_array_add(program->units, unit);
    for (uint32_t i = 0; i < ir->symbols_count; i++)
        unit->symbols[i] = resolve(program, unit, &ir->symbols[i]);
    for (const IrBody *body = ir->bodies; body < ir->bodies + ir->bodies_count; body++) {
        Entity *entity = unit->symbols[body->symbol];
        if (strength(body) <= strength(entity->body) || (entity->unit && entity->unit->is_model))
            continue;
        entity->unit = unit;
        entity->body = body;
        entity->declared = ir->symbols[body->symbol];
        entity->outline = NULL;
        const Environment *environment = &program->environment;
        if (entity->class == ENTITY_FUNCTION && environment->is_meant)
            give_traits(
                program, entity,
                !environment->is_meant(environment->model, entity->name,
                                       program_where(program, entity, body->position).file));
        /* The facts already refer to a machine variable's symbols. */
        entity->contents = entity->traits & TRAIT_MACHINE ? entity->contents : NULL;
        g_ptr_array_add(program->unlinked, entity);
    }
    return unit;
}

void program_replace(Program *program, const char *name, Entity *leaf, bool only_assembly)
{
    g_hash_table_insert(program->leaves, (void *)g_intern_string(name),
                        ARENA_NEW(&program->arena, Replacement, leaf, only_assembly));
}

Entity *program_field(Program *program, Unit *unit, IrString name)
{
    if (!name || unit->fields[name])
        return unit->fields[name];
    const char *text = g_intern_string(ir_string(unit->ir, name));
    const char *key = external_key(unit->image, text);
    Entity *field = g_hash_table_lookup(program->fields, key);
    if (!field)
        g_hash_table_insert(program->fields, (void *)key,
                            field = new_entity(program, ENTITY_FIELD, text, unit->image, 0));
    return unit->fields[name] = field;
}

Where program_where(const Program *program, const Entity *entity, IrPosition position)
{
    if (!position.line)
        position = entity->body->position;
    const char **path = &entity->unit->paths[position.file];
    if (!*path)
        *path = program->relative(program->context, entity_string(entity, position.file));
    return (Where){*path, entity->name, position.line, position.column};
}

static void add_last(GPtrArray *array, Entity *entity)
{
    if (!array->len || array->pdata[array->len - 1] != entity)
        g_ptr_array_add(array, entity);
}

/* The variable or function that an address computed by this instruction lies in. */
static Entity *addressed(const Entity *owner, uint32_t value)
{
    const IrInstr *code = entity_code(owner);
    while (code[value].op == IR_ADD || code[value].op == IR_RESIZE)
        value = code[value].a;
    return code[value].op == IR_SYMBOL_ADDRESS ? owner->unit->symbols[code[value].a] : NULL;
}

static void note_escape(const Entity *owner, uint32_t value)
{
    Entity *entity = addressed(owner, value);
    if (entity)
        entity->escapes = true;
}

static void note_write(Program *program, Entity *owner, const IrInstr *instr)
{
    bool is_scalar = instr->op == IR_SET || instr->op == IR_STORE;
    Entity *field = is_scalar ? program_field(program, owner->unit, instr->name) : NULL;
    Entity *variable = instr->op == IR_SET ? NULL : addressed(owner, instr->a);
    Entity *value = is_scalar ? addressed(owner, instr->b) : NULL;
    if (variable && variable != owner)
        add_last(variable->writers, owner);
    if (field) {
        add_last(field->writers, owner);
        field->declared.flags |= instr->flags & (IR_PRIVATE | IR_TARGET);
        field->declared.kind = instr->kind;
    }
    /* A variable that only points to another, as an export does, lets no code write it. */
    if (value && ((field && instr->flags & IR_POINTER) || owner->class == ENTITY_FUNCTION))
        value->escapes = true;
    if (field && value && value->escapes && value->class == ENTITY_FUNCTION &&
        add_unique(field->pointers, value))
        g_ptr_array_add(value->pointers, field);
    Role role = value_role(program, instr->kind, instr->flags);
    owner->may_store |=
        (field && field->traits & TRAIT_SLOT) ||
        (instr->op == IR_STORE && (role == ROLE_ENTRY || (role == ROLE_RAW_ENTRY && !field)));
}

static void note_exposure(Entity *field, Entity *owner, const IrInstr *instr)
{
    field->escapes |= !instr->imm;
    if (instr->imm && owner->class == ENTITY_FUNCTION)
        add_last(field->overwriters, owner);
}

/* Where flags have no type of their own, only the entry or protection that they came from tells. */
static bool is_made_of_flags(const Program *program, const IrInstr *code, const IrInstr *instr)
{
    if (is_flag_role(value_role(program, instr->kind, instr->flags)))
        return true;
    bool is_bitwise = instr->op == IR_AND || instr->op == IR_OR || instr->op == IR_XOR;
    return (is_bitwise && is_made_of_flags(program, code, &code[instr->b])) ||
           ((is_bitwise || instr->op == IR_RESIZE) &&
            is_made_of_flags(program, code, &code[instr->a]));
}

static void scan_instruction(Program *program, Entity *owner, const IrInstr *instr)
{
    const IrInstr *code = entity_code(owner);
    /* A record of an earlier run may name the field before any run of this check has read it. */
    if (instr->op == IR_GET || instr->op == IR_LOAD || instr->op == IR_POINTS_TO)
        program_field(program, owner->unit, instr->name);
    owner->may_lose |= instr->flags & IR_LOSSY && is_made_of_flags(program, code, instr);
    switch (instr->op) {
    case IR_SYMBOL_ADDRESS:
    case IR_CALL:
        if (owner->unit->symbols[instr->a] != owner)
            add_last(owner->unit->symbols[instr->a]->referrers, owner);
        break;
    case IR_CALL_POINTER:
        if ((code[instr->a].op == IR_LOAD || code[instr->a].op == IR_GET) && code[instr->a].name)
            add_last(program_field(program, owner->unit, code[instr->a].name)->referrers, owner);
        break;
    case IR_SET:
    case IR_STORE:
    case IR_COPY:
    case IR_ZERO:
    case IR_CLOBBER:
        note_write(program, owner, instr);
        break;
    case IR_POINTS_TO:
        owner->may_store |= program->environment.roles[instr->kind] <= ROLE_RAW_ENTRY;
        break;
    case IR_EXPOSE:
        note_exposure(program_field(program, owner->unit, instr->name), owner, instr);
        break;
    case IR_ARGUMENT:
        if (!(instr->flags & IR_READ_ONLY))
            note_escape(owner, instr->a);
        break;
    case IR_RETURN:
        note_escape(owner, instr->b);
        break;
    default:
        break;
    }
}

static void scan_body(Program *program, Entity *owner)
{
    for (uint32_t i = 0; i < owner->body->instr_count; i++)
        scan_instruction(program, owner, &entity_code(owner)[i]);
    for (uint32_t i = 0; i < owner->body->slot_count; i++)
        if (entity_slots(owner)[i].record)
            g_hash_table_add(program->stack_records, (void *)g_intern_string(entity_string(
                                                         owner, entity_slots(owner)[i].record)));
}

static void apply_leaves(Program *program)
{
    EACH (Entity, entity, program->entities) {
        const Replacement *replacement = g_hash_table_lookup(program->leaves, entity->name);
        if (!replacement || entity->is_namesake)
            continue;
        Entity *leaf = replacement->leaf;
        if (entity->class == ENTITY_VARIABLE)
            entity->reader = leaf;
        bool is_readable = entity->body && !(entity->body->flags & IR_HAS_ASSEMBLY);
        if (entity->class != ENTITY_FUNCTION || entity->body == leaf->body ||
            (replacement->only_assembly && is_readable))
            continue;
        if (!entity->body)
            g_ptr_array_add(program->unlinked, entity);
        entity->unit = leaf->unit;
        entity->body = leaf->body;
    }
}

void program_link(Program *program, GPtrArray *defined)
{
    apply_leaves(program);
    EACH (Entity, entity, program->unlinked) {
        /* The model's own functions count only in the place of those that they replace. */
        if (entity->unit->is_model && entity->unit->symbols[entity->body->symbol] == entity)
            continue;
        scan_body(program, entity);
        g_ptr_array_add(defined, entity);
    }
    g_ptr_array_set_size(program->unlinked, 0);
    program->generation++;
}

GHashTable *program_reaching(const GPtrArray *functions)
{
    GHashTable *reaching = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) queue = g_ptr_array_copy((GPtrArray *)functions, NULL, NULL);
    EACH (Entity, caller, queue)
        if (caller->class == ENTITY_FUNCTION && g_hash_table_add(reaching, caller))
            g_ptr_array_extend(queue, caller->referrers, NULL, NULL);
    return reaching;
}

/* The functions that may lead to a write, and the fields and variables that point to one of them.
 * Pointers count only for flags: through them nearly any call would seem to flip a boot option. */
static GHashTable *leading_to_writes(const Program *program, const Entity *location)
{
    g_autoptr(GPtrArray) queue = g_ptr_array_copy(location->overwriters, NULL, NULL);
    EACH (Entity, writer, location->writers)
        if (writer->class == ENTITY_FUNCTION)
            g_ptr_array_add(queue, writer);
    if (!is_flag_role(value_role(program, location->declared.kind, location->declared.flags)))
        return program_reaching(queue);
    if (location->class == ENTITY_VARIABLE && location->escapes)
        g_ptr_array_extend(queue, location->referrers, NULL, NULL);
    GHashTable *leading = g_hash_table_new(NULL, NULL);
    EACH (Entity, entity, queue) {
        if (!g_hash_table_add(leading, entity))
            continue;
        /* A table's entries are called through its fields, and not by whoever names the table. */
        if (entity->class != ENTITY_VARIABLE || entity->declared.flags & IR_POINTER)
            g_ptr_array_extend(queue, entity->referrers, NULL, NULL);
        if (entity->class == ENTITY_FUNCTION)
            g_ptr_array_extend(queue, entity->pointers, NULL, NULL);
    }
    return leading;
}

bool program_may_write(Program *program, const Entity *function, Entity *location)
{
    if (!location->writers->len && !location->overwriters->len)
        return false;
    if (location->reach_generation != program->generation) {
        location->reach_generation = program->generation;
        g_clear_pointer(&location->reaches_writer, g_hash_table_unref);
        location->reaches_writer = leading_to_writes(program, location);
        location->reach_digest = 0;
        GHashTableIter each;
        g_hash_table_iter_init(&each, location->reaches_writer);
        for (void *reaching; g_hash_table_iter_next(&each, &reaching, NULL);)
            location->reach_digest += ((const Entity *)reaching)->id;
    }
    return g_hash_table_contains(location->reaches_writer, function);
}

bool program_on_stack(const Program *program, const Entity *field)
{
    const char *record =
        intern_printf("%.*s", (int)(strrchr(field->name, '.') - field->name), field->name);
    return g_hash_table_contains(program->stack_records, record);
}
