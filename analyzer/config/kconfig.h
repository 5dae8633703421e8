/* What the Kconfig files of one architecture declare. Conditions are kept as text. */
#pragma once

#include "base/arena.h"
#include "config/tree.h"

typedef struct Option Option;

/* A "default", "select" and so on, in the order of the files. */
typedef struct Attribute {
    const char *value, *condition;
    const struct Entry *entry; /* that it is written in */
    struct Attribute *next;
} Attribute;

/* A "config", or a "menu", "if" or "choice" around such. */
typedef struct Entry {
    const struct Entry *outer;
    Option *option;        /* NULL for the blocks */
    Attribute *depends;    /* in `condition` */
    Attribute *visible_if; /* likewise */
    bool is_choice, is_optional;
    GPtrArray *members; /* of a choice: Entry */
} Entry;

struct Option {
    const char *name;
    bool has_value; /* a number or a string, not a switch */
    Attribute *entries, *prompts, *defaults, *selectors, *impliers;
    const Entry *choice;
};

typedef struct {
    GHashTable *options; /* name -> Option */
    GPtrArray *owned, *member_lists;
    Arena arena;
} Kconfig;

/* `arch` is its folder in arch/. What cannot be read declares nothing. */
Kconfig *kconfig_read(const Tree *tree, const char *arch);
void kconfig_free(Kconfig *kconfig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Kconfig, kconfig_free)
