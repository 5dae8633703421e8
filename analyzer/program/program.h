/*
 * The loaded units, linked by name. Whoever gets an entity or its code from here is noted as having
 * read it, so that a task's result can be kept for as long as what it read stays the same.
 */
#pragma once

#include "base/arena.h"
#include "base/files.h"
#include "base/where.h"
#include "ir/ir.h"
#include "ir/role.h"

/* What the model says about a name. */
enum {
    TRAIT_MACHINE = 1 << 0, /* a variable that describes the machine and is fixed for a run */
    TRAIT_STATE = 1 << 1,   /* a variable that the boot code computes */
    TRAIT_PROTECTION =
        1 << 2, /* a field whose flags are assumed when read and checked when written */
    TRAIT_SAVED_ENTRY = 1 << 3, /* likewise, a field that holds the copy of an entry */
    TRAIT_WATCHED = 1 << 4,     /* a function whose calls are recorded */
    TRAIT_HELPER = 1 << 5, /* a function of which a rule may ask whether a value went through it */
    TRAIT_STORE_HOOK = 1 << 6, /* a field through which only entries that were checked are handed */
    TRAIT_PRIVATE_SPACE = 1 << 7, /* a record that stands for a process's address space, as does any
                                     that it points to */
    TRAIT_ACCESSOR = 1 << 8, /* a watched function of whose calls a rule asks what entry they get */
};

typedef enum { ENTER_BY_WORTH, ENTER_ALL, ENTER_NONE } Entering;

/* All that the evaluator knows of the architecture. */
typedef struct {
    Role roles[UINT8_MAX + 1]; /* by IrKind */
    uint64_t frame_mask, flag_mask;
    /* The bits of `alias_mask` have a second meaning where those of `present_mask` are clear. */
    uint64_t present_mask, alias_mask;
    uint64_t alias_value; /* a constant that has the second meaning however it is spelled */
    bool alias_prevails;  /* where the bit is set under both meanings */
    Entering entering;    /* the calls that no store depends on being entered */
    GHashTable *traits;   /* name -> TRAIT_ bits */
    /* Whether the model means the definition in this file when it uses the name. */
    bool (*is_meant)(const void *model, const char *name, const char *file);
    const void *model;
} Environment;

typedef enum { ENTITY_FUNCTION, ENTITY_VARIABLE, ENTITY_FIELD, ENTITY_RECORD } EntityClass;

typedef struct Program Program;
typedef struct Entity Entity;
typedef struct Unit Unit;

struct Unit {
    const IrUnit *ir;
    const Unit *prelude;
    Digest id;
    const char *image; /* the separately linked program that it belongs to */
    bool is_model;     /* the model's own code */
    bool is_external;  /* of an external module */
    struct Links *links;
};

/* A function, a variable, a field or a type of record, as linking finds it. */
struct Entity {
    Program *program;
    unsigned index; /* in the program's list, and in each table of notes */
    Digest id;      /* unique, and the same in every check */
    EntityClass class;
    const char *name, *image;
    IrSymbol declared;
    unsigned traits;
    bool is_namesake; /* the model uses its name, and means something else */

    Unit *unit;
    const IrBody *body; /* NULL until its definition is loaded */
    Entity *reader;     /* the model's function that says what reading this variable gives */

    GPtrArray
        *referrers; /* the bodies that name it; for a field, those that read an address from it */
    GPtrArray *writers;    /* those that write it by name; for a record, that clear or copy it */
    GPtrArray *exposers;   /* those that take a field's address, or convert a record's */
    GPtrArray *containers; /* the records that a field or a record is a member of */

    bool is_public;     /* other files can name it */
    bool is_pointed_to; /* its address is used for more than reading and writing it on the spot */
    bool is_rewritten; /* a function writes it by name, other than in a local variable of its own */
    bool is_in_union, is_on_stack;
    bool points_to_copy;   /* it is given the address of an entry that lies in no table */
    uint32_t given_copies; /* a bit for each parameter that a call points to such an entry */
    bool may_store;        /* it writes something that may be an entry */
    bool shows_entry;      /* it takes the address of an entry that lies in no table */
    bool calls_accessor;
    bool may_lose; /* it converts flags in a way that may drop some */
};

/* What is noted of each entity by one part of the analysis. */
typedef struct {
    void **items;
    unsigned size;
} Notes;

/* What of an entity was read. Each of the later bits stands for what a parameter is used for. */
enum {
    READ_FACTS = 1 << 0,
    READ_CODE = 1 << 1,
    READ_BULK = 1 << 2,
    READ_EFFECTS = 1 << 3,
    READ_USES = 1 << 4,
    READ_TARGETS = 1 << 5,
    READ_WAYS_TO_WRITE = 1 << 6,
    READ_WAY_TO_STORE = 1 << 7,
    FIRST_PARAMETER_BIT = 8,
    FOLLOWED_PARAMETERS = 32 - FIRST_PARAMETER_BIT,
};

typedef struct {
    Entity *function;
    Digest key;
} LoopChange;

struct Program {
    Environment environment;
    GPtrArray *units, *entities, *unlinked;
    GHashTable *externals, *members, *substitutes, *by_id;
    unsigned generation; /* grows when more becomes known */

    Notes demands, outlines, uses, effects, signatures, objects, contents;
    GPtrArray *wanted_targets; /* the followed and traced functions that pointers may lead to */
    GHashTable *storing;       /* the functions that lead to a store, as of `storing_generation` */
    unsigned storing_generation;
    GArray *releases; /* Release: what the notes own */

    /* Since program_begin_task(). */
    unsigned task, writer_runs;
    unsigned derivations; /* answers that are being worked out, and are noted as a whole */
    GPtrArray *read;
    GArray *read_kinds;    /* uint32_t, by index */
    GArray *task_releases; /* Release */
    GArray *learned;       /* LoopChange */

    const char *(*relative)(const void *context, const char *path);
    const void *context;
    Arena arena;
};

Program *program_new(const Environment *environment,
                     const char *(*relative)(const void *context, const char *path),
                     const void *context);
void program_free(Program *program);

Unit *program_add(Program *program, const IrUnit *ir, const Unit *prelude, const char *image,
                  Digest id);
/* Likewise for a file of an external module. Its definitions count before the kernel's. */
Unit *program_add_external(Program *program, const IrUnit *ir, const Unit *prelude, Digest id);

/* Which functions a substitute is for: all, those whose body cannot be read, or those with none. */
typedef enum { REPLACE_ALL, REPLACE_ASSEMBLY, REPLACE_MISSING } Replacing;
/* Uses the substitute in place of functions of this name, or to read every variable of it. */
void program_replace(Program *program, const char *name, Entity *substitute, Replacing which);

/* An external name in an image ("" is the kernel), or NULL. */
Entity *program_find(const Program *program, const char *image, const char *name);
Where program_where(const Program *program, const Entity *entity, IrPosition position);

/* The set of these functions and of all that lead to one of them. */
GHashTable *program_reaching(const GPtrArray *functions);

/* The entity's note in a table, zeroed at first. */
void *note_of(Notes *notes, const Entity *entity, size_t size);
#define NOTE_OF(table, entity, Type)                                                               \
    ((Type *)note_of(&(entity)->program->table, entity, sizeof(Type)))
/* Has the program release something when it is freed itself. */
void *program_own(Program *program, void *thing, GDestroyNotify release);
/* Likewise when the next task begins, if one is under way. */
void *task_own(Program *program, void *thing, GDestroyNotify release);
void release_task(Program *program);

static inline Entity *program_entity(const Program *program, Digest id)
{
    return g_hash_table_lookup(program->by_id, GSIZE_TO_POINTER(id));
}

static inline uint32_t *kinds_read(const Entity *entity)
{
    return &g_array_index(entity->program->read_kinds, uint32_t, entity->index);
}

/* For the functions of this folder that hand something out. */
static inline void note_read(const Entity *entity, uint32_t kinds)
{
    if (entity->program->derivations)
        return;
    if (!*kinds_read(entity))
        g_ptr_array_add(entity->program->read, (void *)entity);
    *kinds_read(entity) |= kinds | READ_FACTS;
}

/* What an instruction of the body names. The field is NULL if it names none. */
Entity *symbol_in(const Entity *owner, uint32_t symbol);
Entity *field_in(const Entity *owner, IrString name);
/* For a function that is only listed, and not run: what it calls by name. */
void list_callees(const Entity *function, GPtrArray *callees);

/* Whether each write to the field is a store, so that what is read from it can be trusted. */
static inline bool is_checked_field(const Entity *field)
{
    return field && field->traits & (TRAIT_PROTECTION | TRAIT_SAVED_ENTRY);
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
    note_read(entity, READ_CODE);
    return entity->unit->ir->instrs + entity->body->first_instr;
}

static inline const IrSlot *entity_slots(const Entity *entity)
{
    note_read(entity, READ_CODE);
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
