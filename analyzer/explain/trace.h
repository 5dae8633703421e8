/* Explains one bit of a value in one case: where it came from and what was done to it. */
#pragma once

#include "bits/bits.h"
#include "eval/value.h"

typedef struct Step {
    Point point;
    const char *text;
    Term *value;       /* after the step; NULL in the history of a mask */
    const char *entry; /* for the caller to fill */
    bool is_route;     /* it tells only which way the value takes */
    struct Step *next;
} Step;

typedef struct {
    Step *first, *last;
    Point origin;         /* the constant or the read that decides the bit */
    const char *spelling; /* of that constant */
    bool from_entry;      /* it is a read of an entry */
    Point change;         /* the last operation that gave the bit its value, if any did */
    Point helper;         /* where that operation is, if a header's helper does it for `change` */
    Point write;          /* the last write to a state variable on the way */
    bool passed_filter;   /* the bit is set although `filter` was applied to it */
    BDD choices;          /* the branches that the value took */
} Trace;

typedef struct {
    Arena *arena;
    const Environment *environment;
    BDD witness;
    const char *name;     /* of the bit */
    const Entity *filter; /* a state variable whose own history is of interest */
} TraceRequest;

/* Must be called within bits_run(). */
Trace trace_bit(const TraceRequest *request, Value value, unsigned bit);

/* Moves a point out of the model's own code. */
Point point_in_tree(Point point);
