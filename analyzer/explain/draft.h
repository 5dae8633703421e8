/* A finding is a draft until all others are known, since several may have one cause. */
#pragma once

#include "bind/machines.h"

typedef struct {
    Finding *finding;
    Machines machines;
    const char *switches; /* the Boolean parameters that matter */
    Where helper;         /* in a header; to blame if many of its callers go wrong alike */
    unsigned contract;    /* 1 + the broken contract that explains it, or 0 */
    bool is_early;
    bool is_for_callers;      /* it needs an argument that perhaps no caller gives */
    bool is_one_for_function; /* with all others of its check there */
    bool escaped_filter;      /* a macro on its way may be to blame */
} Draft;

/* A contract or a law that does not hold. */
typedef struct {
    const Check *check;
    const Finding *finding;
    const Named *property; /* that a law's helper gets wrong */
} BrokenContract;

Draft *draft_new(const Check *check);
void draft_free(void *pointer);
