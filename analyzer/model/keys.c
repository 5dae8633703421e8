#include "model/keys.h"

#include "model/model.h"

#include <stddef.h>

#define TEXT(Type, key, member) {key, VALUE_TEXT, offsetof(Type, member), false, NULL}
#define BOOLEAN(Type, key, member) {key, VALUE_BOOLEAN, offsetof(Type, member), false, NULL}
#define NEEDED(Type, key, member) {key, VALUE_TEXT, offsetof(Type, member), true, NULL}
#define TEXTS(Type, key, member, required)                                                         \
    {key, VALUE_TEXTS, offsetof(Type, member), required, NULL}
#define RECORDS(Type, key, member, schema)                                                         \
    {key, VALUE_RECORDS, offsetof(Type, member), false, &(schema)}
#define SCHEMA(what, Type, ...)                                                                    \
    {                                                                                              \
        what, sizeof(Type), (const SchemaKey[])                                                    \
        {                                                                                          \
            __VA_ARGS__, {0}                                                                       \
        }                                                                                          \
    }

#define NAME NEEDED(Named, "name", name)
#define REASON NEEDED(Named, "reason", reason)

static const Schema NAMES =
    SCHEMA("a group of names", NameGroup, TEXTS(NameGroup, "functions", functions, false),
           TEXTS(NameGroup, "words", words, false), TEXTS(NameGroup, "in", files, false),
           TEXTS(NameGroup, "with", witnesses, false), BOOLEAN(NameGroup, "optional", is_optional),
           BOOLEAN(NameGroup, "may_be_off", may_be_off));
static const Schema TYPES =
    SCHEMA("a group of types", TypeGroup, NEEDED(TypeGroup, "role", role_name),
           TEXT(Named, "level", name), TEXTS(TypeGroup, "names", names, true));
static const Schema FLAG = SCHEMA("a flag", Flag, NAME, NEEDED(Flag, "macro", macro),
                                  TEXT(Flag, "letter", letter), BOOLEAN(Flag, "typical", typical));
static const Schema FACT =
    SCHEMA("a fact", Fact, NAME, TEXTS(Fact, "test", tests, true),
           TEXTS(Fact, "also", other_tests, false), TEXT(Fact, "decided_in", decided_in));
static const Schema PROPERTY =
    SCHEMA("a property", Property, NAME, TEXTS(Property, "is", tests, true),
           TEXT(Property, "of", space_type), NEEDED(Property, "called", called));
static const Schema STATE =
    SCHEMA("a state variable", StateVariable, NAME, NEEDED(StateVariable, "variable", variable));
static const Schema SUBSTITUTE = SCHEMA(
    "a leaf", Substitute, TEXTS(Substitute, "names", names, true), NEEDED(Substitute, "code", code),
    BOOLEAN(Substitute, "only_assembly", is_for_assembly), REASON);
static const Schema STUB = SCHEMA("a stub", Substitute, TEXTS(Substitute, "names", names, true),
                                  NEEDED(Substitute, "code", code), REASON);
static const Schema CONTEXT =
    SCHEMA("a context", NameSet, NAME, TEXTS(NameSet, "functions", names, false),
           TEXTS(NameSet, "files", files, false), TEXT(NameSet, "area", area), REASON);
static const Schema OPERATION =
    SCHEMA("an operation", NameSet, NAME, TEXTS(NameSet, "functions", names, true), REASON);
static const Schema HELPER =
    SCHEMA("a helper", NameSet, NAME, TEXTS(NameSet, "functions", names, true), REASON);
static const Schema LANDMARK =
    SCHEMA("a landmark", NameSet, NAME, TEXTS(NameSet, "symbols", names, true), REASON);
static const Schema DEFINITION =
    SCHEMA("a definition", Definition, NAME, NEEDED(Definition, "is", text));
static const Schema ASSUMPTION =
    SCHEMA("an assumption", Definition, NEEDED(Definition, "assume", text), REASON);
static const Schema BOOT_ENTRY = SCHEMA("a boot entry", Definition, NEEDED(Named, "function", name),
                                        NEEDED(Definition, "when", text));

static const Schema AREA =
    SCHEMA("an area", Area, NAME, NEEDED(Named, "description", reason),
           TEXT(Area, "also", also_text), BOOLEAN(Area, "user_visible", user_visible));
static const Schema MAP_MACHINE =
    SCHEMA("a machine", Definition, NAME, NEEDED(Definition, "is", text),
           NEEDED(Named, "description", reason));
static const Schema ASSEMBLY =
    SCHEMA("a group of assembly files", AssemblyFiles, TEXTS(AssemblyFiles, "files", files, true),
           NEEDED(AssemblyFiles, "built_if", built_if), NEEDED(AssemblyFiles, "type", type));

static const Schema CONFIGURATION = SCHEMA(
    "a configuration", Configuration, NAME, NEEDED(Configuration, "from", from),
    TEXTS(Configuration, "enable", enabled, false),
    TEXTS(Configuration, "disable", disabled, false), TEXTS(Configuration, "fixed", fixed, false),
    TEXTS(Configuration, "variables", variables, false),
    TEXTS(Configuration, "also_for", also_for, false), REASON);

const Schema MODEL_SCHEMA = SCHEMA(
    "a model", Model, NEEDED(Model, "model", arch), TEXT(Model, "kbuild_arch", kbuild_arch),
    TEXT(Model, "target", target), TEXTS(Model, "extra_targets", extra_targets, false),
    TEXT(Model, "toolchain", toolchain),
    TEXTS(Model, "toolchain_programs", toolchain_programs, false),
    TEXTS(Model, "toolchain_packages", toolchain_packages, false),
    TEXTS(Model, "compiler_options", compiler_options, false),
    TEXTS(Model, "images", images, false), TEXTS(Model, "vocabulary", vocabulary, false),
    RECORDS(Model, "configurations", configurations, CONFIGURATION),
    TEXTS(Model, "related_words", related_words, false),
    TEXTS(Model, "related_paths", related_paths, false),
    TEXTS(Model, "store_lines", store_lines, false),
    TEXTS(Model, "header_sources", header_sources, false),
    TEXTS(Model, "header_tables", header_tables, false), TEXTS(Model, "prelude", prelude, false),
    TEXTS(Model, "harmless_macros", harmless_macros, false),
    TEXTS(Model, "includes", includes, false), RECORDS(Model, "names", name_groups, NAMES),
    RECORDS(Model, "types", types, TYPES), RECORDS(Model, "flags", flags, FLAG),
    TEXT(Model, "frame_mask", frame_mask), TEXT(Model, "present_flag", present_flag),
    TEXT(Model, "alias_flag", alias_flag), TEXTS(Model, "alias_macros", alias_macros, false),
    TEXT(Model, "alias_value", alias_value), BOOLEAN(Model, "alias_prevails", alias_prevails),
    TEXTS(Model, "machine_variables", machine_variables, false),
    TEXTS(Model, "levels", levels, false), RECORDS(Model, "properties", properties, PROPERTY),
    RECORDS(Model, "facts", facts, FACT), RECORDS(Model, "machines", machines, ASSUMPTION),
    RECORDS(Model, "state", states, STATE), TEXTS(Model, "filtered_macros", filtered_macros, false),
    RECORDS(Model, "boot_entries", boot_entries, BOOT_ENTRY),
    TEXTS(Model, "boot_ends", boot_ends, false),
    TEXTS(Model, "boot_sections", boot_sections, false),
    TEXTS(Model, "kernel_spaces", kernel_spaces, false),
    TEXTS(Model, "slots", protection_fields, false),
    TEXTS(Model, "saved_entries", saved_entries, false),
    TEXTS(Model, "store_hooks", store_hooks, false), RECORDS(Model, "entries", entries, ASSUMPTION),
    RECORDS(Model, "leaves", substitutes, SUBSTITUTE), RECORDS(Model, "stubs", stubs, STUB),
    RECORDS(Model, "assembly", assembly, ASSEMBLY),
    TEXTS(Model, "assembly_flags", assembly_flags, false),
    RECORDS(Model, "contexts", contexts, CONTEXT),
    RECORDS(Model, "operations", operations, OPERATION), RECORDS(Model, "helpers", helpers, HELPER),
    RECORDS(Model, "landmarks", landmarks, LANDMARK),
    RECORDS(Model, "definitions", definitions, DEFINITION), RECORDS(Model, "areas", areas, AREA),
    RECORDS(Model, "map_machines", map_machines, MAP_MACHINE),
    TEXT(Model, "makes_global", makes_global_text), TEXT(Model, "makes_local", makes_local_text));

static const Schema COMPILER_FLAGS =
    SCHEMA("a rule for flags", CompilerFlags, TEXTS(CompilerFlags, "match", matches, true),
           TEXT(CompilerFlags, "becomes", becomes), REASON);

const Schema COMPILER_SCHEMA =
    SCHEMA("the rules for a compiler's flags", Model, NEEDED(Model, "compiler", compiler),
           RECORDS(Model, "flags", compiler_flags, COMPILER_FLAGS),
           TEXTS(Model, "parser_flags", parser_flags, false));

static const Schema CHECK = SCHEMA(
    "a check", Check, TEXT(Check, "at", on_name), TEXT(Check, "within", within),
    TEXT(Check, "when", when_text), TEXT(Check, "needs", needs_text), TEXT(Check, "level", level),
    TEXT(Check, "never", never_text), TEXT(Check, "gives", gives_text),
    TEXTS(Check, "changes", changes, false), TEXT(Check, "message", message),
    TEXT(Check, "fix", fix), TEXT(Check, "severity", severity_name),
    TEXTS(Check, "explain", explain_texts, false), TEXT(Check, "blame", blame),
    TEXT(Check, "filter", filter_name), TEXT(Check, "requires", requires_name),
    TEXT(Check, "code", code), TEXTS(Check, "about", about, false));

const Schema RULE_SCHEMA =
    SCHEMA("a rule", Rule, NEEDED(Rule, "rule", id), TEXTS(Rule, "arch", arches, false),
           NEEDED(Rule, "severity", severity_name), NEEDED(Rule, "summary", summary),
           TEXT(Rule, "description", description), TEXT(Rule, "wrong", wrong),
           TEXT(Rule, "right", right), NEEDED(Rule, "fix", fix),
           TEXTS(Rule, "highlight", highlights, false), RECORDS(Rule, "checks", checks, CHECK));
