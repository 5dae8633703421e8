/*
 * Where an address goes, and what is done through it. It is followed forwards, in any order of
 * statements, through arithmetic, local variables, calls, and the fields and variables that hold
 * it. All code that is not loaded counts as one place, which may write through it and keep it.
 */
#pragma once

#include "program/program.h"

typedef struct {
    bool is_kept; /* it may outlive the call: it is stored, returned, or given to unseen code */
    bool is_lost; /* it goes where it cannot be followed */
    bool is_written_unseen; /* by code that is not loaded, or cannot be told */
    bool is_copied_from;
    bool is_called_as_argument;
    GPtrArray *writers;  /* the functions that write through it without naming a field */
    GPtrArray *fields;   /* those that are written through it */
    GPtrArray *unloaded; /* the functions without a body that it is given to */
    GPtrArray *holders;  /* the fields and variables that it is stored in */
    GPtrArray *tables;   /* those of the variables whose own address only travels as an argument */
    GPtrArray *callers;  /* the functions that call it after reading it from a holder */
    GPtrArray *visited;  /* all functions that have it */
    GHashTable
        *places; /* the calls (IrInstr) in `callers`, and the parameters (IrSlot) that get it */
    Digest digest;
} Uses;

/* What a call does with an argument, as far as it is not stored. NULL is a call through a pointer.
 */
const Uses *uses_of_argument(Entity *callee, unsigned position, bool is_read_only);
/* That of a function, a variable or a field; for a record, of its pointers that lost their type. */
const Uses *uses_of_address(Entity *entity);

static inline bool is_written_unnamed(const Uses *uses)
{
    return uses->is_written_unseen || uses->writers->len;
}

static inline bool is_written(const Uses *uses)
{
    return is_written_unnamed(uses) || uses->fields->len;
}

/* The followed and traced functions that may be called through a pointer in this one. */
void list_targets(Entity *caller, GPtrArray *targets);

/* A builtin of the compiler or of the model, or a block function: it writes what it is given, and
 * does no more. */
bool is_primitive(const Entity *function);
