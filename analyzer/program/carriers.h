/* Which values of one function may be an address that comes into it, in any order of statements. */
#pragma once

#include "program/links.h"

/* How an address comes into a function. */
typedef enum { AS_PARAMETER, BY_NAME, FROM_HOLDER } Way;

/* The callbacks that a call gives along with the address. */
typedef struct {
    Entity *function;
    unsigned position; /* of that function */
    uint64_t null;     /* a bit for each position that has none */
} Callbacks;

typedef struct {
    Entity *function;
    Way way;
    bool was_held;        /* it was read from a holder on its way here */
    const Entity *source; /* what is named, or the holder */
    unsigned position;    /* of the parameter */
    bool is_exact; /* of a function or an address space: a pointer into it is something else */
    Callbacks callbacks;
} Arrival;

typedef struct {
    Arrival arrival;
    const IrInstr *code;
    bool *values, *slots; /* which may be the address */
    unsigned depth;       /* of calls, in asking whether one returns it */
} Carriers;

Carriers find_carriers(Arrival arrival);
void carriers_clear(Carriers *carriers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Carriers, carriers_clear)

/* Whether the result of the operation may still point where an operand does. */
bool keeps_address(uint8_t op);

/* What a value is known to be, from the function's text or from the callbacks that it was given. */
bool is_null(const Carriers *carriers, uint32_t value);
Entity *function_at(const Carriers *carriers, uint32_t value);
Callbacks callbacks_of(const Carriers *carriers, const IrInstr *call);
