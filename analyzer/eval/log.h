/* The memory log: log.c appends to it, and memory.c walks back until something answers. */
#pragma once

#include "eval/machine.h"

typedef enum { LOG_WRITE, LOG_ZERO, LOG_COPY, LOG_CALL, LOG_JOIN, LOG_LOOP } LogKind;

/* Something that a loop's body read from before the loop. */
typedef struct Carried {
    Access access;
    Value first, seen;
    struct Carried *next;
} Carried;

enum { FOOTPRINT_BITS = 1024 };

/* A Bloom filter of the bases and alias classes that a stretch of the log writes. */
typedef struct {
    uint64_t words[FOOTPRINT_BITS / 64];
    bool has_call;
} Footprint;

struct Memory {
    LogKind kind;
    unsigned serial;
    Memory *before;
    /* A join or a finished loop sums up the stretch back to `above`, so that a read can skip it. */
    Memory *above;
    Footprint *footprint;
    Term *condition; /* of a write; for `other` in a join; "this is the first iteration" */
    Point point;
    union {
        struct {
            Access access;
            Value value;
        } write;
        struct {
            Address to, from;
            uint64_t size;
        } block;
        struct {
            Entity **callees;
            Term **bases;
            unsigned callee_count, base_count;
        } call;
        Memory *other;
        struct {
            Carried *carried;
            Memory *back; /* once the body has run */
        } loop;
    };
};

/* Accesses through different unknown pointers can only meet if this is the same. */
static inline const void *alias_class(const Access *access)
{
    return access->field ? (const void *)access->field : GUINT_TO_POINTER(access->width);
}

/* A bare pointer may also lead to a field of a local variable that has escaped, or to one whose
 * address is taken. */
static inline const void *other_alias_class(const Access *access)
{
    const Object *object = object_of(access->at.base);
    bool is_pointed_to = access->field && access->field->escapes && !access->is_entry;
    bool is_exposed = object ? object->escaped : is_pointed_to;
    return is_exposed ? GUINT_TO_POINTER(access->width) : alias_class(access);
}

static inline bool may_alias(const Access *a, const Access *b)
{
    return alias_class(a) == alias_class(b) || other_alias_class(a) == other_alias_class(b);
}

static inline bool is_reachable(const Object *object)
{
    return !object || object->escaped ||
           (object->entity && object->entity->escapes &&
            !(object->entity->traits & (TRAIT_MACHINE | TRAIT_STATE)));
}

/* Keys are numbered as the run touches them: a hash of their addresses would make results depend on
 * the allocator. No footprint has bit 0. */
static inline unsigned footprint_bit(const Run *run, const void *key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(run->machinery->touched, key));
}

static inline void *place_key(Address at)
{
    return GSIZE_TO_POINTER(at.base->id | (uint64_t)at.offset << 32);
}

/* Ends a loop's body at `back`. */
void log_close_loop(Run *run, Memory *entered, Memory *back);
