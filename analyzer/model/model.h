/*
 * An architecture's model and the rules that go with it, as read from YAML. docs/rules.md is the
 * reference. It does not change once it is loaded: what its parts are in one build is a Binding.
 */
#pragma once

#include "base/pattern.h"
#include "ir/role.h"
#include "kbuild/build.h"
#include "model/schema.h"
#include "results/results.h"

typedef struct Formula Formula;

/* What every named record of the model starts with. */
typedef struct {
    Written at;
    const char *name, *reason;
    unsigned index; /* of a flag, fact, property, state variable or substitute in their list */
} Named;

/* Names of the tree that the model relies on, and when a tree must have them. */
typedef struct {
    Named named;
    GPtrArray *functions, *words; /* each "a|b", for the spellings that one name has had */
    GPtrArray *files, *witnesses;
    bool is_optional, may_be_off;
    Pattern *scope; /* of `files`, or NULL for anywhere */
} NameGroup;

typedef struct {
    GPtrArray *spellings; /* the rest of the model uses the first */
    bool is_function;
    const NameGroup *group;
} TreeName;

typedef struct {
    Named named;
    const char *macro, *letter;
    bool typical; /* set in the entry that an example shows */
} Flag;

typedef struct {
    Named named;
    GPtrArray *tests;       /* C expressions; the first that compiles is used */
    GPtrArray *other_tests; /* other ways in which the tree's code asks the same */
    const char *decided_in;
} Fact;

enum { MAX_LEVELS = 6 };

/* Something that the tree's accessors tell of an entry, or of an address space. */
typedef struct {
    Named named;
    GPtrArray *tests; /* C expressions; the first that compiles is used */
    const char *space_type, *called;
    GPtrArray *codes[MAX_LEVELS]; /* the tests as functions; for a space, at index 0 */
} Property;

typedef struct {
    Named named;
    const char *variable;
} StateVariable;

typedef struct {
    Named named; /* the level, for entries */
    const char *role_name;
    GPtrArray *names;
    Role role;
} TypeGroup;

/* C code that is read in place of the tree's functions or variables: one of the `leaves`. */
typedef struct {
    Named named;
    GPtrArray *names;
    const char *code;
    bool is_for_assembly; /* a body that is all C is read instead */
} Substitute;

/* Names that stand for one thing: the functions of a context or an operation, or a landmark's
 * symbols. */
typedef struct {
    Named named;
    GPtrArray *names, *files;
    const char *area;
    Pattern *pattern, *file_pattern;
} NameSet;

typedef struct {
    Named named;
    const char *text;
    const Formula *formula;
} Definition;

typedef struct {
    Named named;
    GPtrArray *matches;
    const char *becomes;
} CompilerFlags;

/* A row of the map. */
typedef struct {
    Named named;
    const char *also_text;
    bool user_visible;
    const Formula *also; /* stores that land here although their own area is another, or none */
} Area;

/* Assembly files that hold page tables. */
typedef struct {
    Named named;
    GPtrArray *files;
    const char *built_if, *type;
} AssemblyFiles;

/* A configuration that pteflow brings along, as changes to a file of the tree. */
typedef struct {
    Named named;
    const char *from;
    GPtrArray *enabled, *disabled;
    GPtrArray *fixed;     /* the options that no choice for a patch may change */
    GPtrArray *variables; /* of its makefiles, as NAME=VALUE */
    GPtrArray *also_for;  /* patterns for changes that need it though another has analysed them */
} Configuration;

typedef struct {
    Written at;
    const char *arch, *kbuild_arch, *target;
    const char *toolchain;
    bool alias_prevails;
    GPtrArray *toolchain_programs, *toolchain_packages, *compiler_options;
    const char *compiler;
    GPtrArray *compiler_flags, *parser_flags;
    const char *frame_mask, *present_flag, *alias_flag, *alias_value;
    GPtrArray *images, *extra_targets, *vocabulary, *prelude, *includes, *harmless_macros,
        *alias_macros;
    GPtrArray *machine_variables, *kernel_spaces, *filtered_macros, *boot_ends, *boot_sections;
    GPtrArray *protection_fields; /* the key `slots` */
    GPtrArray *saved_entries, *store_hooks;
    GPtrArray *configurations, *related_words, *related_paths, *store_lines, *header_sources,
        *header_tables;
    GPtrArray *arches; /* all that have a model; interned */
    GPtrArray *types, *flags, *facts, *states, *substitutes, *contexts, *operations, *landmarks,
        *helpers;
    GPtrArray *levels, *properties;
    GPtrArray *stubs; /* Substitute: for the kernel's C files, where there are only headers */
    GPtrArray *definitions, *machines, *entries, *boot_entries, *assembly, *assembly_flags;
    GPtrArray *areas, *map_machines, *name_groups;
    const char *makes_global_text, *makes_local_text;

    const char *own_folder, *overlay; /* pteflow's rules/, and its headers for this architecture */
    GPtrArray *rules;
    GPtrArray *tree_names;
    GHashTable *by_spelling; /* -> GSList of TreeName */
    GArray *flag_rules;      /* FlagRule */
    const Formula *makes_global, *makes_local;
    GPtrArray *kinds; /* type names, those that hold flags first */
    GPtrArray *kind_groups;
    unsigned flag_kinds;
    Pattern *vocabulary_pattern, *filtered_pattern, *assembly_pattern;
    Digest digest; /* of the files that it was read from */
    RecordPool pool;
} Model;

typedef enum {
    ON_STORE,
    ON_EARLY_STORE,
    ON_BOOT,
    ON_CALL,
    ON_RETURN,
    ON_CONVERSION,
    ON_CONTRACT,
    ON_LAW,
    ON_ACCESSOR,
    ON_REBUILD
} Occasion;

typedef enum { BLAME_ORIGIN, BLAME_OPERATION, BLAME_STORE, BLAME_CONTEXT } Blame;

typedef struct Rule Rule;

typedef struct {
    Written at;
    const char *on_name, *when_text, *needs_text, *within, *message, *fix, *severity_name, *blame,
        *filter_name;
    GPtrArray *explain_texts;
    const char *requires_name;
    const char *code, *never_text, *gives_text;
    GPtrArray *about, *changes;
    const char *level; /* of a law's entries, or the one that `pxx` stood for */

    const Rule *rule;
    unsigned index; /* among the checks of all rules */
    Occasion on;
    Severity severity;
    Blame blames;
    const Formula *when, *needs, *never, *gives;
    const Formula *explained[4];
    const NameSet *context;
    const StateVariable *filter, *required;
} Check;

struct Rule {
    Written at;
    const char *id, *severity_name, *summary, *description, *wrong, *right, *fix;
    GPtrArray *arches, *checks;
    GPtrArray *highlights; /* the names of flags */
};

/* Whether it compares entries or paths. Such a check gives findings, and no proofs. */
static inline bool is_comparison(const Check *check)
{
    return check->on == ON_ACCESSOR || check->on == ON_REBUILD || check->never;
}

void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

/* The record of this name in one of the model's lists, or NULL. */
const void *model_find(const GPtrArray *list, const char *name);
/* The level of the entries of this type, or NULL. */
const char *level_of(const Model *model, unsigned kind);
bool in_one_folder(Written one, Written other);
const Rule *model_rule(const Model *model, const char *id);
