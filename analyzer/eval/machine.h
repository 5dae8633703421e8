/* The inside of a run. Shared by the files of this folder only. */
#pragma once

#include "eval/run.h"

/* A variable in memory. */
typedef struct Object {
    Term *address;
    Entity *entity;  /* if it is global */
    Digest identity; /* the same in each call of its function */
    uint64_t size;   /* bits */
    unsigned birth;  /* how long the memory log was when it came to be */
    bool escaped;    /* an unknown pointer may point to it */
    struct Held *held;
} Object;

/* A local object whose address was stored in another. */
typedef struct Held {
    Object *object;
    struct Held *next;
} Held;

typedef struct {
    Term *base;     /* an object's address, or an unknown pointer */
    Term *index;    /* bytes into the object, where that is not constant */
    int64_t offset; /* bits */
} Address;

typedef struct {
    Address at;
    unsigned width;
    Entity *field;
    IrKind kind;
    Role role;
    bool is_entry;
} Access;

/* Memory is the log of what was done to it. NULL is memory as the run found it. */
typedef struct Memory Memory;

/* The part of a state that calls hand on. */
typedef struct {
    const Guard *guard;
    Memory *memory;
    bool alive;
} Path;

typedef struct State {
    Path path;
    struct State *next; /* among those that wait at a label */
    Value slots[];
} State;

/* What is the same in every call of a function. */
typedef struct Outline {
    uint32_t *loop_ends; /* by label; 0 where no jump goes back to it */
    unsigned weight, generation;
    bool senses;
} Outline;

/* A call under way. */
typedef struct {
    Run *run;
    const Frame *frame;
    const IrInstr *code;
    const IrSlot *slots;
    const Outline *outline;
    uint32_t slot_count, label_count;
    Value *values;
    Object **objects;
    State **waiting; /* by label; the last one is the function's end */
    uint32_t result_slot;
} Activation;

typedef struct Machinery {
    Path *path; /* at the call that a hook sees */
    unsigned steps, stops, log_length, open_loops;
    GHashTable *reads;       /* (log node, address) -> Value */
    GHashTable *touched;     /* bases and fields that the log mentions */
    GHashTable *entry_kinds; /* (base, offset) -> IrKind */

    GHashTable *last_writes;  /* place_key() -> the serial of the log node */
    GHashTable *loop_changes; /* Digest: what a loop may change in this run only */
    Point point;
} Machinery;

static inline Maker maker_of(Run *run)
{
    return (Maker){&run->arena, &run->program->environment, run->machinery->point};
}

static inline Role role_of(const Run *run, IrKind kind, uint16_t flags)
{
    return flags & IR_POINTER ? ROLE_ADDRESS : run->program->environment.roles[kind];
}

/* path.c */

/* The condition, or the constant that the guard makes it. */
Term *guard_decide(const Guard *guard, Term *condition);
/* Joins `other` into `path`. Returns the condition under which `other` was taken. */
Term *path_join(Run *run, Path *path, const Path *other);

/* address.c */
Object *object_of(const Term *base);
Object *object_new(Run *run, Digest identity, uint64_t size);
Term *entity_address(Entity *entity, unsigned width);
Address address_split(Term *pointer, int64_t offset);
/* Calls `visit` for each pointer that a choice among pointers may be. */
typedef void PointerVisitor(Term *pointer, int64_t offset, Term *condition, void *data);
void pointer_cases(Term *pointer, int64_t offset, PointerVisitor *visit, void *data);

/* Returns whether an object is among them that had not escaped before. */
bool pointer_escapes(Term *pointer);
/* A key for the tables of the machinery. */
typedef struct {
    const void *first, *second, *third;
    int64_t number;
} Key;
GHashTable *key_table_new(void);
void key_insert(Run *run, GHashTable *table, Key key, const void *value);

/* log.c and memory.c */
Value memory_read(Run *run, Memory *memory, const Access *access);
Memory *memory_write(Run *run, Memory *memory, const Access *access, Term *condition, Value value);
Memory *memory_zero(Run *run, Memory *memory, Address at, uint64_t size);
Memory *memory_copy(Run *run, Memory *memory, Address to, Address from, uint64_t size);
/* After a call that was not entered. `callees` may be empty; `pointers` are its writable arguments.
 */
Memory *memory_after_call(Run *run, Memory *memory, const GPtrArray *callees,
                          const GPtrArray *pointers);
Memory *memory_join(Run *run, Term *condition, Memory *a, Memory *b);
Memory *memory_enter_loop(Run *run, Memory *memory, const IrInstr *header, Term *first);
/* False if the body changed something that it had read as unchanged, and must run again. */
bool memory_leave_loop(Run *run, Memory *entered, const Path *back);

/* access.c */
Value read_pointer(Run *run, const Path *path, Term *pointer, Access access);
void write_pointer(Run *run, Path *path, Value pointer, Access access, Value value);
bool is_noted_entry(const Run *run, Term *pointer);
void note_entry(Run *run, Term *pointer, int64_t offset, IrKind kind, unsigned width,
                Entity *field);

/* Without `from`, the block becomes unknown. */
void copy_block(Run *run, Path *path, Term *to, Term *from, uint64_t size);

/* contents.c: what memory holds before the run writes it. */
Value initial_contents(Run *run, const Access *access);
Value unknown_contents(Run *run, const Access *access, const char *what, Entity *entity);

/* widen.c */
/* A value that stands for `first` and for whatever later iterations make of it. */
Value widen_begin(const Maker *maker, Value first);
/* False if the body must run again, because the value may point to more objects than it knew. */
bool widen_end(const Maker *maker, Value widened, Term *is_first, Value first, Value next);

/* loss.c */
Value loss_convert(Run *run, const Path *path, Value value, const IrInstr *instr);
Value loss_operate(Activation *a, const Path *path, const IrInstr *instr, Value result);
Value loss_assign(Run *run, const Path *path, Value value, Role role, bool in_memory);

/* outline.c */
const Outline *outline_of(Program *program, Entity *function);

/* With the functions whose results it uses. A tiny one is cheaper entered than guessed at, and a
 * small one is entered if it may tell something about flags. */
typedef enum { SIZE_TINY, SIZE_SMALL, SIZE_MEDIUM, SIZE_LARGE } Size;

typedef struct {
    Size size;
    bool senses; /* it looks at the machine or at a state variable */
} Bulk;

Bulk bulk_of(Program *program, Entity *function);

/* execute.c */
Value unknown_value(Run *run, unsigned width, IrKind kind, uint16_t flags, Origin origin);
Value enter_function(Run *run, Path *path, const Frame *frame);
/* Takes the state, and returns the one that falls off the end, if any. */
State *execute_range(Activation *a, State *state, uint32_t from, uint32_t to);
State *state_copy(const Activation *a, const State *state);
State *state_join(const Activation *a, State *state, State *other);
State *take_waiting(Activation *a, uint32_t label, State *state);

/* loop.c */
State *execute_loop(Activation *a, State *state, uint32_t header, uint32_t end);

/* call.c */
Value execute_call(Activation *a, Path *path, const IrInstr *instr);
Value call_directly(Run *run, Path *path, Entity *callee, const Value *arguments, unsigned count);
