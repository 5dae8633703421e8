#include "config/kconfig.h"

#include "base/pattern.h"
#include "config/kconfig_text.h"

typedef struct {
    Kconfig *kconfig;
    const Tree *tree;
    const char *arch;
    GHashTable *files_read;
    Entry *block, *entry; /* the innermost open block; what an attribute belongs to */
} Reader;

static void add_attribute(const Reader *reader, Attribute **list, const char *value,
                          const char *condition)
{
    while (*list)
        list = &(*list)->next;
    *list = ARENA_NEW(&reader->kconfig->arena, Attribute, value, condition, reader->entry, NULL);
}

static Option *option_named(const Reader *reader, const char *name)
{
    Option *option = g_hash_table_lookup(reader->kconfig->options, name);
    if (!option)
        g_hash_table_insert(reader->kconfig->options, (void *)name,
                            option = ARENA_NEW(&reader->kconfig->arena, Option, .name = name));
    return option;
}

static Entry *begin_entry(Reader *reader)
{
    return reader->entry = ARENA_NEW(&reader->kconfig->arena, Entry, .outer = reader->block);
}

static void begin_option(Reader *reader, const char *name)
{
    begin_entry(reader);
    /* The name may be a stranger's, and may end up in a .config. */
    if (!text_matches("\\A\\w+\\z", name))
        return;
    Option *option = reader->entry->option = option_named(reader, name);
    add_attribute(reader, &option->entries, NULL, "y");
    const Entry *choice = reader->block;
    while (choice && !choice->is_choice)
        choice = choice->outer;
    if (choice) {
        option->choice = choice;
        g_ptr_array_add(choice->members, reader->entry);
    }
}

/* The statement's operands, with "$" for each macro but those that name the architecture. */
static char *operands_of(const Reader *reader, const Statement *statement)
{
    char *text = NULL;
    if (strchr(statement->rest, '$')) {
        g_autofree char *named =
            pattern_replace(own_pattern("\\$\\((?:SRC|HEADER_)?ARCH\\)|\\$(?:SRC)?ARCH\\b"),
                            statement->rest, reader->arch);
        text = without_macros(named, "$$");
    }
    text = text ? text : g_strdup(statement->rest);
    g_ptr_array_add(reader->kconfig->owned, text);
    return text;
}

/* Ends the text before its "if", and returns what follows that. */
static const char *split_condition(char *text)
{
    Match match = {0};
    if (!strstr(text, "if") ||
        !pattern_next(own_pattern("(?:\"(?:[^\"\\\\]|\\\\.)*\"|'[^']*')(*SKIP)(*F)|\\h*\\bif\\b"),
                      text, strlen(text), &match))
        return "y";
    text[match.start] = '\0';
    return text + match.end;
}

static bool is_any(const Statement *statement, const char *const *keywords)
{
    while (*keywords && !statement_is(statement, *keywords))
        keywords++;
    return *keywords;
}

#define IS(statement, ...) is_any(statement, (const char *const[]){__VA_ARGS__, NULL})

static void read_attribute(const Reader *reader, const Statement *statement, char *value)
{
    Entry *entry = reader->entry;
    Option *option = entry->option;
    const char *condition = split_condition(value);
    entry->is_optional |= IS(statement, "optional");
    if (IS(statement, "visible"))
        add_attribute(reader, &entry->visible_if, NULL, condition);
    if (IS(statement, "depends") && g_str_has_prefix(value, "on"))
        add_attribute(reader, &entry->depends, NULL,
                      intern_printf("(%s) || !(%s)", value + strlen("on"), condition));
    if (!option)
        return;
    option->has_value |= IS(statement, "int", "hex", "string");
    if (*value && IS(statement, "bool", "tristate", "int", "hex", "string", "prompt"))
        add_attribute(reader, &option->prompts, NULL, condition);
    else if (IS(statement, "default", "def_bool", "def_tristate"))
        add_attribute(reader, &option->defaults, value, condition);
    else if (IS(statement, "select"))
        add_attribute(reader, &option_named(reader, value)->selectors, NULL, condition);
    else if (IS(statement, "imply"))
        add_attribute(reader, &option_named(reader, value)->impliers, NULL, condition);
}

static void begin_block(Reader *reader, const Statement *statement, const char *operands)
{
    Entry *block = reader->block = begin_entry(reader);
    if (IS(statement, "if"))
        add_attribute(reader, &block->depends, NULL, operands);
    if ((block->is_choice = IS(statement, "choice")))
        g_ptr_array_add(reader->kconfig->member_lists, block->members = g_ptr_array_new());
}

static void read_file(Reader *reader, const char *path)
{
    g_autofree char *text =
        g_hash_table_add(reader->files_read, (void *)path) ? tree_read(reader->tree, path) : NULL;
    g_autoptr(GArray) statements = read_statements(text ? text : "");
    for (unsigned i = 0; i < statements->len; i++) {
        const Statement *statement = &g_array_index(statements, Statement, i);
        char *operands = operands_of(reader, statement);
        if (IS(statement, "config", "menuconfig"))
            begin_option(reader, operands);
        else if (IS(statement, "if", "menu", "choice"))
            begin_block(reader, statement, operands);
        else if (IS(statement, "endif", "endmenu", "endchoice") && reader->block)
            reader->block = (Entry *)reader->block->outer;
        else if (IS(statement, "comment"))
            begin_entry(reader);
        else if (IS(statement, "source"))
            read_file(reader, g_intern_string(g_strstrip(g_strdelimit(operands, "\"'", ' '))));
        else
            read_attribute(reader, statement, operands);
    }
}

Kconfig *kconfig_read(const Tree *tree, const char *arch)
{
    Kconfig *kconfig = g_new0(Kconfig, 1);
    kconfig->options = g_hash_table_new(g_str_hash, g_str_equal);
    kconfig->owned = g_ptr_array_new_with_free_func(g_free);
    kconfig->member_lists = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) files_read = g_hash_table_new(NULL, NULL);
    Reader reader = {kconfig, tree, arch, files_read, NULL, NULL};
    begin_entry(&reader);
    read_file(&reader, "Kconfig");
    return kconfig;
}

void kconfig_free(Kconfig *kconfig)
{
    g_hash_table_unref(kconfig->options);
    g_ptr_array_unref(kconfig->owned);
    g_ptr_array_unref(kconfig->member_lists);
    arena_clear(&kconfig->arena);
    g_free(kconfig);
}
