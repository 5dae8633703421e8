/* A function's loops and size, which are the same in every call of it. */
#pragma once

#include "program/program.h"

/* By label: where the loop that starts there ends, or 0. */
const uint32_t *loop_ends(const Entity *function);

/* With the functions whose results it uses. */
typedef enum { SIZE_TINY, SIZE_SMALL, SIZE_MEDIUM, SIZE_LARGE } Size;

typedef struct {
    Size size;
    bool senses; /* it looks at the machine or at a state variable */
} Bulk;

Bulk bulk_of(const Entity *function);

/* The locations that earlier tasks saw one of its loops change, as keys; and their sum. */
bool has_loop_change(const Entity *function, Digest change);
Digest loop_changes_digest(const Entity *function);
void add_loop_change(LoopChange change);
