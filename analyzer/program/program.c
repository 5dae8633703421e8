#include "program/links.h"

typedef struct {
    void *thing;
    GDestroyNotify release;
} Release;

Program *program_new(const Environment *environment,
                     const char *(*relative)(const void *context, const char *path),
                     const void *context)
{
    Program *program = g_new(Program, 1);
    *program = (Program){.environment = *environment,
                         .units = g_ptr_array_new(),
                         .entities = g_ptr_array_new(),
                         .unlinked = g_ptr_array_new(),
                         .externals = g_hash_table_new(NULL, NULL),
                         .members = g_hash_table_new(NULL, NULL),
                         .substitutes = g_hash_table_new(NULL, NULL),
                         .by_id = g_hash_table_new(NULL, NULL),
                         .wanted_targets = g_ptr_array_new(),
                         .storing = g_hash_table_new(NULL, NULL),
                         .releases = g_array_new(false, false, sizeof(Release)),
                         .task_releases = g_array_new(false, false, sizeof(Release)),
                         .read = g_ptr_array_new(),
                         .read_kinds = g_array_new(false, true, sizeof(uint32_t)),
                         .learned = g_array_new(false, false, sizeof(LoopChange)),
                         .generation = 1,
                         .relative = relative,
                         .context = context};
    return program;
}

static void release_all(GArray *releases)
{
    for (unsigned i = 0; i < releases->len; i++)
        g_array_index(releases, Release, i).release(g_array_index(releases, Release, i).thing);
    g_array_set_size(releases, 0);
}

void release_task(Program *program)
{
    release_all(program->task_releases);
}

void program_free(Program *program)
{
    release_task(program);
    release_all(program->releases);
    EACH (Entity, entity, program->entities) {
        g_ptr_array_unref(entity->referrers);
        g_ptr_array_unref(entity->writers);
        g_clear_pointer(&entity->exposers, g_ptr_array_unref);
        g_clear_pointer(&entity->containers, g_ptr_array_unref);
    }
    EACH (Unit, unit, program->units)
        g_hash_table_unref(unit->links->privates);
    g_ptr_array_unref(program->entities);
    g_ptr_array_unref(program->units);
    g_ptr_array_unref(program->unlinked);
    g_ptr_array_unref(program->wanted_targets);
    g_array_unref(program->releases);
    g_array_unref(program->task_releases);
    g_ptr_array_unref(program->read);
    g_array_unref(program->read_kinds);
    g_array_unref(program->learned);
    g_hash_table_unref(program->by_id);
    g_hash_table_unref(program->externals);
    g_hash_table_unref(program->members);
    g_hash_table_unref(program->substitutes);
    g_hash_table_unref(program->storing);
    arena_clear(&program->arena);
    g_free(program);
}

void *program_own(Program *program, void *thing, GDestroyNotify release)
{
    g_array_append_vals(program->releases, &(Release){thing, release}, 1);
    return thing;
}

void *task_own(Program *program, void *thing, GDestroyNotify release)
{
    g_array_append_vals(program->task ? program->task_releases : program->releases,
                        &(Release){thing, release}, 1);
    return thing;
}

void *note_of(Notes *notes, const Entity *entity, size_t size)
{
    Arena *arena = &entity->program->arena;
    if (entity->index >= notes->size) {
        Notes larger = {.size = entity->program->entities->len * 2};
        larger.items = ARENA_ARRAY(arena, void *, larger.size);
        for (unsigned i = 0; i < notes->size; i++)
            larger.items[i] = notes->items[i];
        *notes = larger;
    }
    if (!notes->items[entity->index])
        notes->items[entity->index] = arena_alloc(arena, size);
    return notes->items[entity->index];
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
        ARENA_NEW(&program->arena, Entity, .program = program, .index = program->entities->len,
                  .class = class, .name = name, .image = image, .referrers = g_ptr_array_new(),
                  .writers = g_ptr_array_new());
    give_traits(program, entity, false);
    /* Static variables of different functions may share a name. */
    entity->id = digest_text(digest_text(scope + class, image), name);
    while (program_entity(program, entity->id))
        entity->id++;
    g_hash_table_insert(program->by_id, GSIZE_TO_POINTER(entity->id), entity);
    g_ptr_array_add(program->entities, entity);
    g_array_set_size(program->read_kinds, program->entities->len);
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
    GHashTable *scope = is_private ? unit->links->privates : program->externals;
    const char *key = is_private ? name : external_key(unit->image, name);
    Entity *entity = g_hash_table_lookup(scope, key);
    if (!entity && is_private && unit->prelude && !strchr(name, '#'))
        entity = g_hash_table_lookup(unit->prelude->links->privates, name);
    if (!entity) {
        /* What follows a '#' only keeps equal names apart. */
        const char *shown =
            strchr(name, '#') ? intern_printf("%.*s", (int)strcspn(name, "#"), name) : name;
        entity =
            new_entity(program, symbol->flags & IR_FUNCTION ? ENTITY_FUNCTION : ENTITY_VARIABLE,
                       shown, unit->image, is_private ? unit->id : 0);
        entity->declared = *symbol;
        entity->is_public = !is_private;
        if (shown != name && entity->class == ENTITY_VARIABLE)
            give_traits(program, entity, true);
        g_hash_table_insert(scope, (void *)key, entity);
    }
    return entity;
}

/* A weak definition gives way, as do an extern inline one and a variable's without a value. */
static unsigned strength(const IrBody *body, const Unit *unit)
{
    if (!body)
        return 0;
    if (body->flags & (IR_WEAK | IR_IN_HEADER))
        return 1;
    return 2U + (body->instr_count > 0) + (unit->is_external ? 2 : 0);
}

/* One folder can hold several modules, each with a function of one name. All are to be run. */
static void keep_rivals_apart(Program *program, Unit *unit)
{
    const IrUnit *ir = unit->ir;
    for (const IrBody *body = ir->bodies; body < ir->bodies + ir->bodies_count; body++) {
        const Entity *rival = unit->links->symbols[body->symbol];
        if (!rival->is_public || !rival->body || !rival->unit->is_external ||
            strength(body, unit) != strength(rival->body, rival->unit) ||
            body->flags & (IR_WEAK | IR_IN_HEADER))
            continue;
        Entity *own = new_entity(program, rival->class, rival->name, unit->image, unit->id);
        own->declared = ir->symbols[body->symbol];
        own->is_public = true;
        unit->links->symbols[body->symbol] = own;
    }
}

static Unit *add_unit(Program *program, Unit described)
{
    const IrUnit *ir = described.ir;
    Arena *arena = &program->arena;
    Links *links = ARENA_NEW(arena, Links, ARENA_ARRAY(arena, Entity *, ir->symbols_count),
                             ARENA_ARRAY(arena, Entity *, ir->string_offsets_count),
                             ARENA_ARRAY(arena, const char *, ir->string_offsets_count),
                             g_hash_table_new(NULL, NULL));
    Unit *unit = ARENA_ARRAY(arena, Unit, 1);
    *unit = described;
    unit->links = links;
    g_ptr_array_add(program->units, unit);
    for (uint32_t i = 0; i < ir->symbols_count; i++)
        links->symbols[i] = resolve(program, unit, &ir->symbols[i]);
    if (unit->is_external)
        keep_rivals_apart(program, unit);
    for (const IrNesting *pair = ir->nestings; pair < ir->nestings + ir->nestings_count; pair++)
        add_unique(linked_member(program, unit, pair->inner, ENTITY_RECORD)->containers,
                   linked_member(program, unit, pair->outer, ENTITY_RECORD));
    for (const IrBody *body = ir->bodies; body < ir->bodies + ir->bodies_count; body++) {
        Entity *entity = links->symbols[body->symbol];
        if (strength(body, unit) <= strength(entity->body, entity->unit) ||
            (entity->unit && entity->unit->is_model))
            continue;
        entity->unit = unit;
        entity->body = body;
        entity->declared = ir->symbols[body->symbol];
        const Environment *environment = &program->environment;
        if (entity->class == ENTITY_FUNCTION && environment->is_meant)
            give_traits(
                program, entity,
                !environment->is_meant(environment->model, entity->name,
                                       program_where(program, entity, body->position).file));
        g_ptr_array_add(program->unlinked, entity);
    }
    return unit;
}

Unit *program_add(Program *program, const IrUnit *ir, const Unit *prelude, const char *image,
                  Digest id)
{
    return add_unit(program, (Unit){.ir = ir, .prelude = prelude, .id = id, .image = image});
}

Unit *program_add_external(Program *program, const IrUnit *ir, const Unit *prelude, Digest id)
{
    return add_unit(
        program, (Unit){.ir = ir, .prelude = prelude, .id = id, .image = "", .is_external = true});
}

void program_replace(Program *program, const char *name, Entity *substitute, Replacing which)
{
    g_hash_table_insert(program->substitutes, (void *)g_intern_string(name),
                        ARENA_NEW(&program->arena, Replacement, substitute, which));
}

static Entity *member_named(Program *program, const char *image, const char *name,
                            EntityClass class)
{
    /* A record without a tag goes by its file's name, and so may have a dot as a field has. */
    const char *key =
        external_key(image, class == ENTITY_RECORD ? intern_printf("%s.", name) : name);
    Entity *member = g_hash_table_lookup(program->members, key);
    if (member)
        return member;
    member = new_entity(program, class, name, image, 0);
    member->exposers = g_ptr_array_new();
    member->containers = g_ptr_array_new();
    g_hash_table_insert(program->members, (void *)key, member);
    if (class == ENTITY_FIELD)
        g_ptr_array_add(member->containers,
                        member_named(program, image,
                                     intern_printf("%.*s", (int)(strrchr(name, '.') - name), name),
                                     ENTITY_RECORD));
    return member;
}

Entity *linked_member(Program *program, const Unit *unit, IrString name, EntityClass class)
{
    Entity **member = &unit->links->members[name];
    if (name && !*member)
        *member =
            member_named(program, unit->image, g_intern_string(ir_string(unit->ir, name)), class);
    return *member;
}

Entity *symbol_in(const Entity *owner, uint32_t symbol)
{
    note_read(linked_symbol(owner, symbol), READ_FACTS);
    return linked_symbol(owner, symbol);
}

Entity *field_in(const Entity *owner, IrString name)
{
    Entity *field = linked_member(owner->program, owner->unit, name, ENTITY_FIELD);
    if (field)
        note_read(field, READ_FACTS);
    return field;
}

void list_callees(const Entity *function, GPtrArray *callees)
{
    for (uint32_t i = 0; i < function->body->instr_count; i++)
        if (linked_code(function)[i].op == IR_CALL)
            g_ptr_array_add(callees, linked_symbol(function, linked_code(function)[i].a));
}

Where program_where(const Program *program, const Entity *entity, IrPosition position)
{
    if (!position.line)
        position = entity->body->position;
    const char **path = &entity->unit->links->paths[position.file];
    if (!*path)
        *path = program->relative(program->context, entity_string(entity, position.file));
    return (Where){*path, entity->name, position.line, position.column};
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
