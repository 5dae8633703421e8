/* What a function may write, and what may write a variable or field, without running anything. */
#pragma once

#include "program/program.h"

/* Of a function with all that it calls. */
typedef struct {
    /* It leads to code that is not loaded, to a call through a pointer or to a recursion. That may
     * run any function, and the rest says nothing. */
    bool is_unbounded;
    bool writes_unnamed; /* through a pointer, and without naming a field */
    GPtrArray *written;  /* variables, fields and replaced records, other than its own locals */
    Digest digest;
} Effects;

const Effects *effects_of(Entity *function);
/* Those of code that calls nothing and names nothing. */
const Effects *primitive_effects(bool writes);
/* Whether they write it by name, or replace a record that holds it. */
bool effects_name(const Effects *effects, const Entity *location);

/* Whether the loaded code may give the variable or field a value without naming it. */
bool gets_unnamed_values(Entity *location);
/* Likewise for a field, leaving out what unloaded code may do to its record as bytes. */
bool is_seen_to_get_unnamed_values(Entity *field);
/* Whether a pointer that does not name the field may lead to it. */
bool is_exposed(const Entity *field);
/* Whether a record that holds the field is cleared or copied somewhere. */
bool is_replaced(const Entity *field);
/* Likewise, other than in a local variable by its name. */
bool is_replaced_in_place(const Entity *field);
/* Whether any code may change it, in an object that is there before that code starts. */
bool may_change(Entity *location);
/* Whether some function has a local variable of the field's record. */
bool is_on_stack(const Entity *field);

/* The functions from which the loaded code is seen to lead to a write. Each maps to the function
 * that it calls through a pointer for that, or to itself. */
GHashTable *ways_to_write(Entity *location);
bool leads_to_store(Entity *function);
