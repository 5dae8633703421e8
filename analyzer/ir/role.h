/* The part that a type plays in page-table code. The model gives each IrKind one. */
#pragma once

#include <stdbool.h>

/* What the values of a kind of type are. */
typedef enum {
    ROLE_NONE,
    ROLE_ENTRY,      /* an entry, wherever in memory it lies */
    ROLE_RAW_ENTRY,  /* an entry's number: an entry only in an array or behind a pointer */
    ROLE_PROTECTION, /* flags that are to go into an entry */
    ROLE_ADDRESS,    /* holds a frame and no flags */
    ROLE_SPACE,      /* names an address space */
} Role;

static inline bool is_flag_role(Role role)
{
    return role >= ROLE_ENTRY && role <= ROLE_PROTECTION;
}
