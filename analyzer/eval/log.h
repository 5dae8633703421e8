/* The memory log: log.c appends to it, and memory.c walks back until something answers. */
#pragma once

#include "eval/evaluator.h"

typedef enum { LOG_WRITE, LOG_ZERO, LOG_COPY, LOG_CALL, LOG_JOIN, LOG_LOOP } LogKind;

/* Something that a loop's body read from before the loop. */
typedef struct Carried {
    Access access;
    Value first, seen;
    struct Carried *next;
} Carried;

enum { FOOTPRINT_BITS = 1024 };

/* What a stretch of the log writes: a Bloom filter of the bases and the names of its accesses. */
typedef struct {
    uint64_t words[FOOTPRINT_BITS / 64];
    bool has_reach;    /* something in it may change more than its own base */
    bool calls_unseen; /* it has a call with unbounded effects */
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
            bool is_bytes; /* the two sides need not have one type */
        } block;
        struct {
            Entity *callee;         /* or what its pointer was read from, or NULL */
            const Effects *effects; /* NULL if they are unbounded */
            Given *given;
            unsigned given_count;
        } call;
        Memory *other;
        struct {
            Carried *carried;
            Memory *back; /* once the body has run */
            bool calls_unseen;
        } loop;
    };
};

/* Accesses of one name through different unknown pointers meet just if the pointers are equal. */
static inline const void *access_name(const Access *access)
{
    return access->field ? (const void *)access->field : GUINT_TO_POINTER(access->width);
}

/* Of a write or a block. */
static inline Term *written_base(const Memory *node)
{
    return node->kind == LOG_WRITE ? node->write.access.at.base : node->block.to.base;
}

/* A read that found something in the log that may have changed it. */
typedef struct Doubt {
    const Memory *node;
    Access access;
    bool is_explained;
    DoubtCauses causes;
} Doubt;

/* changes.c */
/* Whether anything but an access with the same base can change it at all. */
bool is_changeable(const Access *access);
/* Whether a write, block or call that does not have the access's base may change it. */
bool may_reach(const Memory *node, const Access *access);
/* Whether two accesses to one object, at places that are not known to differ, may share bits. */
bool may_overlap(const Access *a, const Access *b);
/* Whether the call is given the access's base, and writes what it reads. */
bool overwrites(const Memory *call, const Access *access);

/* Keys are numbered as the run touches them: a hash of their addresses would make results depend on
 * the allocator. No footprint has bit 0. */
static inline unsigned footprint_bit(const Run *run, const void *key)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(run->workspace->touched, key));
}

static inline void *place_key(Address at)
{
    return GSIZE_TO_POINTER(at.base->id | (uint64_t)at.offset << 32);
}

/* Ends a loop's body at `back`. */
void log_close_loop(Run *run, Memory *entered, Memory *back);
