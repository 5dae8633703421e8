#include "config/makefile.h"

#include "base/pattern.h"
#include "config/expression.h"

static const char LOGICAL_LINE[] = "^(?:.*\\\\\\r?\\n)*+.*\\n?";
static const char ASSIGNED[] = "\\A((?:[^\\s:=+?$]|\\$(\\((?:[^()]++|(?2))*+\\)))++) ?[:+?]?=";

/* How many lists may lie between an object and the one that builds it. */
enum { DEEPEST = 6 };

typedef struct {
    GPtrArray *outer; /* `within` outside each open conditional */
    const char *within;
    unsigned defines;
    bool is_in_rule;
} Nesting;

static const char *plain_text(const char *written)
{
    g_autofree char *joined = pattern_replace(own_pattern("(?:\\s|\\\\\\r?\\n)+"), written, " ");
    g_autofree char *bare = pattern_replace(own_pattern("(?<!\\\\)#.*"), joined, "");
    return g_intern_string(g_strstrip(bare));
}

static void follow_conditional(Nesting *nesting, const char *text)
{
    if (g_str_has_prefix(text, "if"))
        g_ptr_array_add(nesting->outer, (void *)nesting->within);
    if (g_str_equal(text, "endif") && nesting->outer->len)
        nesting->within = g_ptr_array_steal_index(nesting->outer, nesting->outer->len - 1);
    else
        nesting->within = join_text(nesting->within, "\n", text);
}

static void classify(Nesting *nesting, MakeLine *line)
{
    bool opens = text_matches("\\A(?:(?:override|export|private) )*define ", line->text);
    line->is_in_define = (nesting->defines += opens) > 0;
    nesting->defines -= nesting->defines && g_str_equal(line->text, "endef");
    if (line->is_in_define || (nesting->is_in_rule && *line->written == '\t'))
        return;
    Match match = {0};
    if (!*line->text) {
        line->kind = MAKE_BLANK;
    } else if (text_matches("\\A(?:ifn?(?:eq|def)|else|endif)(?![^ (])", line->text)) {
        line->kind = MAKE_CONDITIONAL;
        follow_conditional(nesting, line->text);
    } else if (pattern_next(own_pattern(ASSIGNED), line->text, strlen(line->text), &match)) {
        line->kind = MAKE_ASSIGNMENT;
        line->variable = match_group(&match, line->text);
        line->value = line->text + match.end;
        nesting->is_in_rule = false;
    } else {
        nesting->is_in_rule = strchr(line->text, ':');
    }
}

GPtrArray *read_makefile(const char *text)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) outer = g_ptr_array_new();
    Nesting nesting = {.outer = outer, .within = g_intern_static_string("")};
    size_t size = strlen(text);
    unsigned number = 1;
    for (Match match = {0};
         match.end < size && pattern_next(own_pattern(LOGICAL_LINE), text, size, &match);) {
        MakeLine line = {
            .line = number, .written = match_group(&match, text), .within = nesting.within};
        line.text = plain_text(line.written);
        classify(&nesting, &line);
        g_ptr_array_add(lines, g_memdup2(&line, sizeof line));
        for (const char *at = line.written; *at; at++)
            number += *at == '\n';
    }
    return lines;
}

static const char *test_condition(const char *test)
{
    const char *option = first_group("\\b(CONFIG_\\w+)", test);
    bool is_on = text_matches(
             "\\Aifn?def \\w+\\z|\\Aifn?eq ?\\((?:\\$\\(\\w+\\), ?[ym]|[ym], ?\\$\\(\\w+\\))\\)\\z",
             test),
         is_off = text_matches("\\Aifn?eq ?\\((?:\\$\\(\\w+\\), ?|, ?\\$\\(\\w+\\))\\)\\z", test);
    if (!option || !(is_on || is_off))
        return "$";
    return g_str_has_prefix(test, "ifn") == is_off ? enabled_condition(option)
                                                   : opposite_condition(enabled_condition(option));
}

/* An "else" undoes the test before it. */
static const char *line_condition(const MakeLine *line)
{
    g_auto(GStrv) tests = g_strsplit(line->within, "\n", -1),
                  options = all_groups("\\b(CONFIG_\\w+)", line->variable);
    const char *all = "1";
    for (char **test = tests; *test; test++) {
        const char *own = strstr(*test, "if") ? test_condition(strstr(*test, "if")) : "1";
        bool is_undone = test[1] && g_str_has_prefix(test[1], "else");
        all = both_conditions(all, is_undone ? opposite_condition(own) : own);
    }
    for (char **option = options; *option; option++)
        all = both_conditions(all, enabled_condition(*option));
    return all;
}

static const GPtrArray *lines_in(Tree *tree, const char *folder)
{
    const char *key = intern_printf("makefiles of %s", folder);
    GPtrArray *lines = g_hash_table_lookup(tree->learned, key);
    if (lines)
        return lines;
    g_hash_table_insert(tree->learned, (void *)key, lines = g_ptr_array_new_with_free_func(g_free));
    g_autoptr(GPtrArray) paths = tree_list(tree, folder);
    EACH (const char, path, paths) {
        g_autofree char *text =
            text_matches("\\A(?:Kbuild|Makefile)", last_name(path)) ? tree_read(tree, path) : NULL;
        if (text)
            g_ptr_array_extend_and_steal(lines, read_makefile(text));
    }
    return lines;
}

typedef enum { UNNAMED, NAMED, NAMED_ELSEWHERE } Naming;

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strstr(at, word)); at++)
        if ((at == text || strchr(" ,", at[-1])) && strchr(" ,)", at[strlen(word)]))
            return true;
    return false;
}

/* Of a word such as init_$(BITS).o, which with another value names another file. */
static Naming names_by_variable(const char *value, const char *word, const char *setting)
{
    size_t size = strcspn(setting, "=");
    const char *use = intern_printf("$(%.*s)", (int)size, setting);
    Naming naming = UNNAMED;
    g_auto(GStrv) members = g_strsplit(setting[size] && strstr(value, use) ? value : "", " ", -1);
    for (char **member = members; *member; member++) {
        g_auto(GStrv) parts = g_strsplit(*member, use, 2);
        if (!*parts || !parts[1] || !g_str_has_prefix(word, parts[0]) ||
            !g_str_has_suffix(word, parts[1]))
            continue;
        if (g_str_equal(word, intern_printf("%s%s%s", parts[0], setting + size + 1, parts[1])))
            return NAMED;
        naming = NAMED_ELSEWHERE;
    }
    return naming;
}

/* A variable before a slash is taken to name the makefile's own folder. */
static Naming names(const MakeLine *line, const char *word, const GPtrArray *variables)
{
    if (strstr(line->value, word) &&
        (has_word(line->value, word) || strstr(line->value, intern_printf(")/%s", word))))
        return NAMED;
    EACH (const char, setting, variables)
        if (names_by_variable(line->value, word, setting))
            return names_by_variable(line->value, word, setting);
    return UNNAMED;
}

static const char *stem_of(const MakeLine *line)
{
    return first_group("\\A([\\w-]+?)-(?:y|m|objs|\\$\\(.*)\\z", line->variable);
}

/* What the variable is if its options are on. */
static const char *list_of(const MakeLine *line)
{
    return strchr(line->variable, '$') && stem_of(line) ? intern_printf("%s-y", stem_of(line))
                                                        : line->variable;
}

/* A list such as foo-y is part of foo.o, or of another list that takes $(foo-y). One that is
 * neither is taken to be built. NULL if no list has the word. */
static const char *word_condition(const GPtrArray *lines, const char *word,
                                  const GPtrArray *variables, GPtrArray *under_way)
{
    if (under_way->len == DEEPEST || !add_unique(under_way, word))
        return NULL;
    const char *any = NULL, *elsewhere = NULL, *list = NULL;
    EACH (const MakeLine, line, lines) {
        Naming naming = line->kind == MAKE_ASSIGNMENT ? names(line, word, variables) : UNNAMED;
        elsewhere = naming == NAMED_ELSEWHERE ? "0" : elsewhere;
        /* As in "mmu-y := nommu.o", and then "mmu-$(CONFIG_MMU) := ...". */
        if (any && !naming && line->kind == MAKE_ASSIGNMENT && strstr(line->text, ":=") &&
            strchr(line->variable, '$') && list_of(line) == list)
            any = both_conditions(any, opposite_condition(line_condition(line)));
        if (naming != NAMED)
            continue;
        const char *stem = stem_of(line), *outer = NULL;
        list = list_of(line);
        if (stem)
            outer = word_condition(lines, intern_printf("%s.o", stem), variables, under_way);
        if (!outer && g_strcmp0(stem, "obj"))
            outer = word_condition(lines, intern_printf("$(%s)", list), variables, under_way);
        if (stem || outer)
            any = either_condition(any ? any : "0",
                                   both_conditions(outer ? outer : "1", line_condition(line)));
    }
    g_ptr_array_set_size(under_way, (int)under_way->len - 1);
    return any ? any : elsewhere;
}

/* Of the nearest makefile above that names it, which is given in *folder. */
static const char *own_condition(Tree *tree, const char *path, const char *suffix,
                                 const GPtrArray *variables, const char **folder)
{
    g_autoptr(GPtrArray) under_way = g_ptr_array_new();
    const char *condition = NULL;
    for (*folder = path; !condition && **folder;) {
        *folder = parent_folder(*folder);
        const char *word = join_text(path + strlen(*folder) + (**folder != '\0'), "", suffix);
        condition = word_condition(lines_in(tree, *folder), word, variables, under_way);
    }
    return condition;
}

/* A folder that no list names is built in some other way, most likely under its first option. */
static const char *by_own_option(const Tree *tree, const char *folder)
{
    g_autofree char *text = g_str_has_prefix(folder, "arch")
                                ? NULL
                                : tree_read(tree, join_text(folder, "/", "Kconfig"));
    const char *option = text ? first_group("^(?:menu)?config\\s+(\\w+)", text) : NULL;
    return option ? enabled_condition(intern_printf("CONFIG_%s", option)) : "1";
}

const char *folder_condition(Tree *tree, const char *folder, const GPtrArray *variables)
{
    const char *all = "1";
    while (*folder) {
        const char *above = NULL, *own = own_condition(tree, folder, "/", variables, &above);
        all = both_conditions(own ? own : by_own_option(tree, folder), all);
        folder = own ? above : parent_folder(folder);
    }
    return all;
}

const char *source_condition(Tree *tree, const char *source, const GPtrArray *variables)
{
    const char *folder = NULL,
               *stem = intern_printf("%.*s", (int)(strlen(source) - strlen(".c")), source);
    const char *own = own_condition(tree, stem, ".o", variables, &folder);
    return own ? both_conditions(folder_condition(tree, folder, variables), own) : NULL;
}
