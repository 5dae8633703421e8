/* The part that a type plays in page-table code. The model gives each IrKind one. */
#pragma once

#include <stdbool.h>

/* What the values of a kind of type are. */
typedef enum {
    ROLE_NONE,
    ROLE_ENTRY,      /* an entry, or the copy of one */
    ROLE_RAW_ENTRY,  /* an entry's number: an entry only where it is written to a table */
    ROLE_PROTECTION, /* flags that are to go into an entry */
    ROLE_ADDRESS,    /* holds a frame and no flags */
    ROLE_SPACE,      /* names an address space */
} Role;

static inline bool is_flag_role(Role role)
{
    return role >= ROLE_ENTRY && role <= ROLE_PROTECTION;
}
