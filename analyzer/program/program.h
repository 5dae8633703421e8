/* The loaded units, linked by name, and what is known of each name without running anything. */
#pragma once

#include "base/arena.h"
#include "base/files.h"
#include "base/where.h"
#include "bits/term.h"
#include "ir/role.h"

/* What the model says about a name. */
enum {
    TRAIT_MACHINE = 1 << 0, /* a variable that describes the machine and is fixed for a run */
    TRAIT_STATE = 1 << 1,   /* a variable that the boot code computes */
    TRAIT_SLOT = 1 << 2,    /* a field that is read and written like an entry */
    TRAIT_WATCHED = 1 << 3, /* a function whose calls are recorded */
    TRAIT_HELPER = 1 << 4,  /* a function of which a rule may ask whether a value went through it */
};

/* All that the evaluator knows of the architecture. */
typedef struct {
    Role roles[UINT8_MAX + 1]; /* by IrKind */
    uint64_t frame_mask, flag_mask;
    /* The bits of `alias_mask` have a second meaning where those of `present_mask` are clear. */
    uint64_t present_mask, alias_mask;
    uint64_t alias_value; /* a constant that has the second meaning however it is spelled */
    bool alias_prevails;  /* where the bit is set under both meanings */
    GHashTable *traits;   /* name -> TRAIT_ bits */
    /* Whether the model means the definition in this file when it uses the name. */
    bool (*is_meant)(const void *model, const char *name, const char *file);
    const void *model;
} Environment;

typedef enum { ENTITY_FUNCTION, ENTITY_VARIABLE, ENTITY_FIELD } EntityClass;

typedef struct Entity Entity;
typedef struct Unit Unit;

struct Unit {
    const IrUnit *ir;
    const Unit *prelude;
    Digest id;
    const char *image; /* the separately linked program that it belongs to */
    bool is_model;     /* the model's own code */
    Entity **symbols;
    Entity **fields;      /* by string */
    const char **paths;   /* by string */
    GHashTable *privates; /* name -> Entity */
};

/* A function, a variable or a field. */
struct Entity {
    EntityClass class;
    const char *name, *image;
    IrSymbol declared;
    unsigned traits;
    bool is_namesake; /* the model uses its name, and means something else */
    Unit *unit;
    const IrBody *body; /* NULL until its definition is loaded */
    Entity *reader;     /* the model's function that says what reading this variable gives */

    GPtrArray *referrers; /* the bodies that name it; for a field, those that call through it */
    GPtrArray *writers;
    GPtrArray *overwriters; /* the functions that clear or copy a field along with its record */
    GPtrArray *pointers;    /* a field's possible functions; the fields that may hold a function */
    bool escapes;           /* its address goes where it cannot be followed */

    bool may_store; /* it writes something that may be an entry */
    bool may_lose;  /* it converts flags in a way that may drop some */

    /* Set by whoever drives the runs. */
    bool followed; /* a function that is always entered, since it stores what callers give it */
    bool traced;   /* its result or contents are worth working out */
    bool given_up; /* tracing it would need too many files */

    /* The evaluator's notes. */
    Term *address;
    struct Outline *outline;
    struct Contents *contents;
    GHashTable *reaches_writer;
    unsigned reach_generation;
    GArray *loop_changes; /* a Digest for each location that one of its loops was seen to change */
    Digest id;            /* unique, and the same in every check */

    /* For its signature. */
    unsigned consulted; /* CONSULT_ bits */
    unsigned facts_generation, last_line;
    Digest facts, body_digest, reach_digest;
    const IrBody *digested;
};

/* What a piece of work looked at, besides what is declared and noted of an entity. */
enum { CONSULT_FACTS = 1, CONSULT_BODY = 2, CONSULT_BULK = 4, CONSULT_REACH = 8 };

typedef struct {
    Entity *function;
    Digest key;
} LoopChange;

typedef struct {
    Environment environment;
    GPtrArray *units, *entities;
    GPtrArray *kept; /* runs whose values others refer to */
    GHashTable *externals, *fields, *leaves, *stack_records, *by_id;
    GPtrArray *unlinked;
    unsigned generation; /* grows when more becomes known */
    /* Since program_begin_work(). */
    unsigned work;
    GPtrArray *consulted;
    GArray *learned; /* LoopChange */
    const char *(*relative)(const void *context, const char *path);
    const void *context;
    Arena arena;
} Program;

Program *program_new(const Environment *environment,
                     const char *(*relative)(const void *context, const char *path),
                     const void *context);
void program_free(Program *program);

Unit *program_add(Program *program, const IrUnit *ir, const Unit *prelude, const char *image,
                  Digest id);
/* Uses `leaf` in place of every function of this name, or to read every variable of it. With
 * `only_assembly`, not of one whose body can be read. */
void program_replace(Program *program, const char *name, Entity *leaf, bool only_assembly);
/* Takes in the units added since the last call, and appends what they define to `defined`. */
void program_link(Program *program, GPtrArray *defined);

/* An external name in an image ("" is the kernel), or NULL. */
Entity *program_find(const Program *program, const char *image, const char *name);
Entity *program_field(Program *program, Unit *unit, IrString name);
Where program_where(const Program *program, const Entity *entity, IrPosition position);

/* The set of these functions and of all that lead to one of them. */
GHashTable *program_reaching(const GPtrArray *functions);
/* Whether running the function may write the variable or field. */
bool program_may_write(Program *program, const Entity *function, Entity *location);
/* Whether some function has a local variable of the record that the field belongs to. */
bool program_on_stack(const Program *program, const Entity *field);

bool entity_has_loop_change(const Entity *function, Digest change);

/* signature.c. Starts a piece of work whose result depends only on the entities that it consults.
 */
void program_begin_work(Program *program);
Digest entity_signature(Program *program, Entity *entity, unsigned kinds);

static inline Entity *program_entity(const Program *program, Digest id)
{
    return g_hash_table_lookup(program->by_id, GSIZE_TO_POINTER(id));
}

static inline void consult(Program *program, Entity *entity, unsigned kinds)
{
    if (entity && !entity->consulted)
        g_ptr_array_add(program->consulted, entity);
    if (entity)
        entity->consulted |= kinds | CONSULT_FACTS;
}

/* The role of a value itself, as opposed to what it points to. */
static inline Role value_role(const Program *program, IrKind kind, uint16_t flags)
{
    return flags & IR_TARGET ? ROLE_NONE : program->environment.roles[kind];
}

static inline Role target_role(const Program *program, IrKind kind, uint16_t flags)
{
    return flags & IR_TARGET ? program->environment.roles[kind] : ROLE_NONE;
}

static inline const IrInstr *entity_code(const Entity *entity)
{
    return entity->unit->ir->instrs + entity->body->first_instr;
}

static inline const IrSlot *entity_slots(const Entity *entity)
{
    return entity->unit->ir->slots + entity->body->first_slot;
}

static inline const char *entity_string(const Entity *entity, IrString string)
{
    return ir_string(entity->unit->ir, string);
}

static inline bool entity_in_header(const Entity *entity)
{
    return entity->unit->is_model || entity->body->flags & IR_IN_HEADER;
}
