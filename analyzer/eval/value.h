/*
 * A value is a term. One that carries flags also has a flow: the operations that made it, as
 * written and with nothing folded, so that any of its bits can be explained.
 */
#pragma once

#include "bits/term.h"
#include "program/program.h"

typedef struct Flow Flow;

typedef struct {
    Term *term;
    Flow *flow;
    bool is_address; /* it is taken to have a frame and no flags */
} Value;

/* One call of a function. */
typedef struct Invocation {
    Entity *function;
    const struct Invocation *caller;
    const IrInstr *call; /* in the caller */
    const Value *arguments;
    unsigned argument_count, depth;
    bool has_unseen_peers; /* other calls of it may store too, and be judged by no run */
} Invocation;

typedef struct {
    const Invocation *invocation;
    const IrInstr *instr;
} Point;

/* A flow is an IrOp or one of these. Those from FLOW_ARGUMENT on hand `a` on unchanged. */
enum {
    FLOW_SOURCE = IR_OP_COUNT, /* a symbol, or a plain number that becomes flags here */
    FLOW_CHOOSE,
    FLOW_ARGUMENT,
    FLOW_RETURN,
    FLOW_WRITE,  /* to the variable or field */
    FLOW_READ,   /* from a state variable */
    FLOW_RELOAD, /* an entry that the run wrote and now reads */
    FLOW_SAME,   /* nothing worth telling */
};

struct Flow {
    uint8_t op;
    bool has_state;    /* a state variable has a part in it */
    bool has_entry;    /* some of its flags may come from an entry that was read */
    bool has_helper;   /* it went through a function with TRAIT_HELPER */
    bool is_truncated; /* a loss of flags was recorded on its way */
    uint64_t lost;     /* flags that it would have but for `loss` */
    const Flow *loss;  /* a conversion or an AND, with the value before it as `a` */
    Value a, b;
    Term *term, *condition;
    Point point;
    const Entity *entity;
    Term *aliased;
    struct Ancestry *ancestry;
};

/* What a symbol stands for: its owner. */
typedef struct {
    const char *what;
    Entity *entity;      /* the function, variable or field whose study would tell more */
    const Entity *root;  /* set if the callers of this function supply the value */
    const Entity *owner; /* the function in which it arose, at `position` */
    IrPosition position;
    IrKind kind;             /* of an entry */
    const IrSlot *parameter; /* if it is one of the root's */
    bool is_passed;          /* a parameter that is no pointer */
    bool is_supposed;        /* what a call may write into a table that it is given */
    bool is_untyped;         /* a pointer that was not given as one to a table's entries */
    bool may_hide_test; /* of an entry: it is what a call made of flags, or a loop of a Boolean */
    bool is_of_loop;    /* what a loop has made of a value by some later iteration */
    bool is_change;     /* what `entity` left behind a pointer that it was given */
    struct Object *object;
    Term *first;           /* of a value that a loop changes */
    Term *is_kernel_space; /* of a pointer to an address space, once that has been asked */
    struct Doubt *doubt;   /* it is the condition that something unseen has changed memory */
} Origin;

/* Where values are made. */
typedef struct {
    Arena *arena;
    const Environment *environment;
    Point point;
} Maker;

Value value_constant(const Maker *maker, uint64_t bits, unsigned width, bool is_flags,
                     bool is_marked);
Value value_symbol(const Maker *maker, SymbolClass class, unsigned width, Role role, Origin origin);
Value value_binary(const Maker *maker, IrOp op, bool is_signed, Value a, Value b);
Value value_not(const Maker *maker, Value a);
Value value_resize(const Maker *maker, Value a, bool is_signed, unsigned width);
Value value_choose(const Maker *maker, Term *condition, Value a, Value b);
Value value_extract(const Maker *maker, Value whole, unsigned offset, unsigned width);
Value value_insert(const Maker *maker, Value whole, unsigned offset, Value part);
/* Notes a step of a value that carries flags; leaves others alone. */
Value value_pass(const Maker *maker, uint8_t step, Value a, const Entity *entity);
/* The value as one of this role: a plain number may start to carry flags. */
Value value_as(const Maker *maker, Value a, Role role);

static inline Value value_plain(Term *term)
{
    return (Value){.term = term};
}

static inline const Origin *origin_of(const Term *term)
{
    return term->symbol ? term->symbol->owner : NULL;
}

/* provenance.c */

/* The set bits that have their second meaning. */
Term *value_aliased(const Environment *environment, Value value);

/* The entry from which the value's flags were taken, where `exists` holds. */
typedef struct Ancestry {
    Term *exists, *entry;
    uint64_t bits;
    struct Ancestry *next;
} Ancestry;

const Ancestry *value_ancestry(Value value, uint64_t flag_bits);

/* The state variable that the value is a plain copy of, or NULL. */
const Entity *value_state_variable(Value value);

/* When the whole variable is ORed into the value. */
Term *value_ors(const Environment *environment, Value value, const Entity *variable);

/* When the value went through one of the functions of these names. With `changed`, only if a
 * flag came out otherwise than it went in as the first argument. */
Term *value_passes(const Environment *environment, Value value, const GPtrArray *names,
                   bool changed);
bool value_is_made_from(Value value, Value source);

/* When an AND with the variable clears a bit that has its second meaning. */
Term *value_erases_alias(const Environment *environment, Value value, const Entity *variable);
