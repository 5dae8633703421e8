/* The inside of a run. Shared by the files of this folder only. */
#pragma once

#include "base/budgets.h"
#include "eval/run.h"
#include "program/demand.h"
#include "program/effects.h"
#include "program/outline.h"
#include "program/uses.h"

/* A variable in memory. */
typedef struct Object {
    Term *address;
    Entity *entity;              /* if it is global */
    Digest identity;             /* the same in each call of its function */
    uint64_t size;               /* bits */
    unsigned birth;              /* how long the memory log was when it came to be */
    unsigned escape;             /* 1 + that length when unknown pointers came to reach it, or 0 */
    struct Workspace *workspace; /* of a local variable */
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
    IrKind kind, target; /* of the value; of what it points to */
    Role role;
    uint16_t flags;   /* IR_POINTER, IR_IN_UNION and IR_IN_WORD */
    bool is_entry;    /* of a table, or a protection field */
    bool may_be_copy; /* it is checked as a store, but may as well go to any variable */
    bool is_bytes;    /* a read for a copy that goes by no type */
    bool trusts;      /* a read that passes over what only may have changed it */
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

/* A call under way. */
typedef struct {
    Run *run;
    const Invocation *invocation;
    const IrInstr *code;
    const IrSlot *slots;
    const uint32_t *loop_ends;
    uint32_t slot_count, label_count;
    Value *values;
    Object **objects;
    State **waiting; /* by label; the last one is the function's end */
    uint32_t result_slot;
} Activation;

typedef struct Workspace {
    Path *path; /* at the call that a hook sees */
    unsigned steps, stops, log_length, open_loops;
    GHashTable *reads;        /* (log node, address) -> Value */
    GHashTable *touched;      /* bases and fields that the log mentions */
    GHashTable *tables;       /* base -> what is known of the table there */
    GHashTable *members;      /* (base, offset) -> the field of flags whose address that is */
    GHashTable *held_tables;  /* base -> the tables whose addresses were stored there */
    GHashTable *shown;        /* bases of the entries outside tables whose address was taken */
    GHashTable *copied;       /* bases that blocks were copied from */
    bool has_loose_entry;     /* the address of one of `shown` lies where any call may find it */
    unsigned oldest_escape;   /* the birth of the oldest object that escaped in this loop's body */
    GHashTable *last_writes;  /* place_key() -> the serial of the log node */
    GHashTable *loop_changes; /* Digest: what a loop may change in this run only */
    Point point;
} Workspace;

static inline Maker maker_of(Run *run)
{
    return (Maker){&run->arena, &run->program->environment, run->workspace->point};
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
/* From now on unknown pointers may reach the local variables whose address is part of the term. */
void pointer_escapes(Term *pointer);
/* Or those whose address is stored in the object. */
void contents_escape(const Object *object);
/* The function whose callers supply the pointer, if they do. */
const Entity *supplier_of(const Term *base);
/* The variable or function that the object is; NULL for a local variable, or no object. */
Entity *entity_of(const Object *object);

/* A key for the tables of the workspace. */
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
Memory *memory_copy(Run *run, Memory *memory, Address to, Address from, uint64_t size,
                    bool is_bytes);
/* A pointer that a call which is not entered is given. */
typedef struct {
    Term *base;
    bool writes, writes_unnamed, writes_unseen;
    bool writes_all; /* whichever fields lie there */
    Entity **fields;
    unsigned field_count;
} Given;

/* Adds each object that the pointer may be to a list of Given, and lets those escape that may be
 * kept. Without `uses`, anything there is overwritten. */
void list_given(Run *run, Term *pointer, const Uses *uses, GArray *given);
/* After a call that was not entered; without a callee, through a pointer from `holder`. */
Memory *memory_after_call(Run *run, Memory *memory, Entity *callee, Entity *holder,
                          const GArray *given);
/* Whatever lies at the pointer becomes unknown. */
Memory *memory_clobber(Run *run, Memory *memory, Term *pointer);
Memory *memory_join(Run *run, Term *condition, Memory *a, Memory *b);
Memory *memory_enter_loop(Run *run, Memory *memory, const IrInstr *header, Term *first,
                          bool calls_unseen);
/* False if the body changed something that it had read as unchanged, and must run again. */
bool memory_leave_loop(Run *run, Memory *entered, const Path *back);

/* doubt.c: `changed` if something at the node of the log, or at any time, has changed the place. */
Value choose_by_doubt(Run *run, const Memory *node, const Access *access, const char *what,
                      Value changed, Value unchanged);

/* tables.c: which memory holds a table's entries. */
void note_entry_address(Run *run, Term *pointer, Access access);
/* The access as it is at this address: widened to the whole entry or field that it lies in. */
Access locate(Run *run, Access access, Term *pointer, int64_t offset, bool writes);
/* Whether the pointer may lead into a table or to a protection field; then `entry` describes one.
 */
bool points_to_entry(Run *run, Term *pointer, Access *entry);
bool is_known_table(const Run *run, Term *base);
/* Whether the pointer that is read is seen to be given the address of an entry outside a table. */
bool may_point_to_copy(const Access *access);
/* A table's address that is kept under another type is still one when it is read elsewhere. */
void note_stored_pointer(Run *run, const Access *access, Entity *holder, Value pointer);
void note_read_pointer(Run *run, const Access *access, Term *pointer);
/* A pointer that a loop moves stays in its table, or outside any. */
void inherit_table(Run *run, Term *moving, Term *first);
/* Whether the value is zero or an unchanged entry of a table, and so obeys the rules. */
bool is_table_copy(const Term *value);

/* access.c */
Value read_pointer(Run *run, const Path *path, Term *pointer, Access access);
void write_pointer(Run *run, Path *path, Value pointer, Access access, Value value);
/* Adds it to the run's writes, if it is to the location that the run records. */
void record_write(Run *run, const Guard *guard, const Access *access, Value value);

/* blocks.c */
void copy_block(Run *run, Path *path, Term *to, Term *from, uint64_t size);
void zero_block(Run *run, Path *path, Term *to, uint64_t size);
void clobber_block(Run *run, Path *path, Term *to, const char *what);
/* memset() or memcpy(), with their three arguments. */
void call_block_function(Run *run, Path *path, IrBlockFunction function, const Value *arguments);
/* If the pointer leads into a table, stores an unknown entry there. */
void store_unknown(Run *run, Path *path, Term *to, Origin origin);

/* contents.c: what memory may hold, as far as the run has not written it. */
Value initial_contents(Run *run, const Access *access);
Value unknown_contents(Run *run, const Access *access, const char *what, Entity *entity);

/* writers.c */
/* Any value that the program gives the variable or field, or `start`. None if that is not known. */
Value written_value(Run *run, Entity *location, const Access *access, Value start);
/* What the variable's initializer puts there. */
Value initialized_value(Entity *variable, const Access *access);
/* The run that keeps a machine variable's symbols. */
Run *keeper_of(Entity *variable);

/* widen.c */
/* A value that stands for `first` and for whatever later iterations make of it. */
Value widen_begin(const Maker *maker, Value first);
/* The two halves of widen_end(): what it stands for, and making it do so. */
Value widen_whole(const Maker *maker, Value widened, Term *is_first, Value first, Value next);
void widen_define(Value widened, Value whole);
void widen_end(const Maker *maker, Value widened, Term *is_first, Value first, Value next);

/* loss.c */
Value loss_convert(Run *run, const Path *path, Value value, const IrInstr *instr);
Value loss_operate(Activation *a, const Path *path, const IrInstr *instr, Value result);
Value loss_assign(Run *run, const Path *path, Value value, Role role, bool in_memory);

/* execute.c */
Value unknown_value(Run *run, unsigned width, IrKind kind, uint16_t flags, Origin origin);
Value enter_function(Run *run, Path *path, const Invocation *invocation);
/* Takes the state, and returns the one that falls off the end, if any. */
State *execute_range(Activation *a, State *state, uint32_t from, uint32_t to);
State *state_copy(const Activation *a, const State *state);
State *state_join(const Activation *a, State *state, State *other);
State *take_waiting(Activation *a, uint32_t label, State *state);

/* loop.c */
State *execute_loop(Activation *a, State *state, uint32_t header, uint32_t end);

/* entering.c: a call whose arguments are evaluated, and whether to enter it. */
typedef struct {
    Run *run;
    const Path *path;
    const IrInstr *instr;
    Value *arguments;
    unsigned count;
} Site;

static inline const IrInstr *argument_instr(const Site *site, unsigned index)
{
    return site->instr - site->count + index;
}

/* Whether a store would be missed, or judged on other values, if the call were not entered. */
bool must_enter(const Site *site, Entity *callee);
bool is_worth_entering(const Site *site, Entity *callee);
bool can_enter(const Site *site, const Entity *callee);
/* Whether the argument leads into a table, and the callee is not told so by its type. */
bool is_hidden_table(const Site *site, unsigned index);

/* call.c */
Value execute_call(Activation *a, Path *path, const IrInstr *instr);
Value call_directly(Run *run, Path *path, Entity *callee, const Value *arguments, unsigned count);
