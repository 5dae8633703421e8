#include "config/conditions.h"

#include "base/comments.h"
#include "base/pattern.h"
#include "config/expression.h"
#include "config/makefile.h"

/* A condition grows with each file that leads to a header, and any one of them will do. */
enum { DEEPEST_INCLUDE = 3, MOST_INCLUDERS = 6 };

static const char *plain_condition(const char *test)
{
    static const char *const STEPS[][2] = {
        {"\\\\\\r?\\n|\\s+", " "},
        {"\\bdefined ?(?|\\( ?(\\w+) ?\\)| (\\w+))|\\bIS_BUILTIN ?\\( ?(\\w+) ?\\)", "$1$2"},
        {"\\bIS_(?:ENABLED|REACHABLE) ?\\( ?(\\w+) ?\\)", "($1 || ${1}_MODULE)"},
        {"\\bIS_MODULE ?\\( ?(\\w+) ?\\)", "${1}_MODULE"},
        {"\\w+ ?(\\((?:[^()]++|(?1))*+\\))", "$$"},
        {"\\A | \\z", ""}};
    for (size_t i = 0; i < G_N_ELEMENTS(STEPS); i++) {
        g_autofree char *next = pattern_replace(own_pattern(STEPS[i][0]), test, STEPS[i][1]);
        test = g_intern_string(next);
    }
    /* Arithmetic would make all around it unknown too. */
    return text_matches("\\A(?:[\\w$ ()!]|&&|\\|\\||[<>=](?![<>]))+\\z", test) ? test : "$";
}

static const char *own_test(const char *code, const Conditional *arm)
{
    g_autofree char *line =
        g_strndup(arm->line.directive, (size_t)(code + arm->line.end - arm->line.directive));
    const char *test = first_group("(?s)\\A\\s*(?:el)?if(?:n?def)?(.*)", line);
    bool is_guard =
        !memchr(code, '#', arm->line.start) && text_matches("\\A\\s*ifndef\\s+(?!CONFIG_)", line);
    if (!test || is_guard)
        return "1";
    return text_matches("\\A\\s*(?:el)?ifndef", line) ? opposite_condition(plain_condition(test))
                                                      : plain_condition(test);
}

const char *arm_condition(const char *code, const Conditional *arm)
{
    const char *all = own_test(code, arm);
    for (const Conditional *earlier = arm->earlier; earlier; earlier = earlier->earlier)
        all = both_conditions(opposite_condition(own_test(code, earlier)), all);
    return all;
}

const char *nested_condition(const char *code, const Conditional *arm)
{
    const char *all = "1";
    for (; arm; arm = arm->outer)
        all = both_conditions(arm_condition(code, arm), all);
    return all;
}

static const char *start_of_line_above(const char *code, const char *at)
{
    const char *newline = memrchr(code, '\n', (size_t)(at - 1 - code));
    return newline ? newline + 1 : code;
}

/* Each term of an "if" that is IS_ENABLED() alone, negated if `fails`. */
static const char *enabled_terms(const char *test, bool fails)
{
    const char *all = "1";
    if (strstr(test, fails ? "&&" : "||"))
        return all;
    g_auto(GStrv) terms =
        all_groups("(?:\\A|&&|\\|\\|)\\s*(!?IS_ENABLED\\(\\w+\\))\\s*(?=\\z|&&|\\|\\|)", test);
    for (char **term = terms; *term; term++)
        all = both_conditions(all, fails ? opposite_condition(plain_condition(*term))
                                         : plain_condition(*term));
    return all;
}

/* It goes by the indentation, which the kernel's style makes reliable. */
const char *branch_condition(const char *code, const char *at)
{
    const char *all = "1";
    size_t depth = strspn(at, "\t");
    for (const char *above = at; depth && above > code && *above != '{';) {
        above = start_of_line_above(code, above);
        size_t own = strspn(above, "\t");
        if (!own || own > depth || g_ascii_isspace(above[own]))
            continue;
        Match test = {0};
        size_t size = (size_t)(at - above);
        if (pattern_next(own_pattern("\\A\\t+(?:\\} else )?if \\(((?:[^()]++|\\((?1)\\))*+)\\)"),
                         above, size, &test)) {
            bool returns =
                above[own] == 'i' && pattern_next(own_pattern("\\A\\s*return\\b"), above + test.end,
                                                  size - test.end, &(Match){0});
            if (own < depth || returns)
                all = both_conditions(enabled_terms(match_group(&test, above), own == depth), all);
        }
        depth = own;
    }
    return all;
}

typedef struct {
    const char *includer, *name, *condition;
} Inclusion;

static void add_inclusions(GPtrArray *inclusions, const char *path, const char *text)
{
    g_autofree char *code = without_comments(text);
    g_autoptr(GPtrArray) conditionals = find_conditionals(code);
    for (CodeLine line = {0}; next_code_line(code, &line);) {
        Match name = {0};
        if (!line.directive ||
            !pattern_next(own_pattern("\\A\\s*include\\s*(?:<asm/|\")(?:.*/)?([^/\">]+)[\">]"),
                          line.directive, (size_t)(code + line.end - line.directive), &name))
            continue;
        Inclusion inclusion = {path, match_group(&name, line.directive),
                               nested_condition(code, arm_around(conditionals, line.first))};
        g_ptr_array_add(inclusions, g_memdup2(&inclusion, sizeof inclusion));
    }
}

static const GPtrArray *inclusions_in(Tree *tree, const char *folder)
{
    const char *key = intern_printf("inclusions of %s", folder);
    GPtrArray *inclusions = g_hash_table_lookup(tree->learned, key);
    if (inclusions)
        return inclusions;
    inclusions = g_ptr_array_new_with_free_func(g_free);
    g_hash_table_insert(tree->learned, (void *)key, inclusions);
    g_autoptr(GPtrArray) paths = tree_list(tree, folder);
    EACH (const char, path, paths) {
        g_autofree char *text = text_matches("\\.[ch]\\z", path) ? tree_read(tree, path) : NULL;
        if (text)
            add_inclusions(inclusions, path, text);
    }
    return inclusions;
}

static const char *condition_at_depth(Tree *tree, const char *file, const GPtrArray *variables,
                                      unsigned depth)
{
    const char *any =
        text_matches("\\.[cS]\\z", file) ? source_condition(tree, file, variables) : NULL;
    /* Any file may include a common header. */
    if (any || depth == DEEPEST_INCLUDE || g_str_has_prefix(file, "include/"))
        return any ? any : "1";
    unsigned count = 0;
    EACH (const Inclusion, inclusion, inclusions_in(tree, parent_folder(file))) {
        if (!g_str_equal(inclusion->name, last_name(file)) ||
            g_str_equal(inclusion->includer, file))
            continue;
        if (++count > MOST_INCLUDERS)
            break;
        any = either_condition(
            any ? any : "0",
            both_conditions(condition_at_depth(tree, inclusion->includer, variables, depth + 1),
                            inclusion->condition));
    }
    return any && count <= MOST_INCLUDERS ? any
                                          : folder_condition(tree, parent_folder(file), variables);
}

const char *file_condition(Tree *tree, const char *file, const GPtrArray *variables)
{
    return condition_at_depth(tree, file, variables, 0);
}

const char *arch_of_file(const char *file)
{
    return first_group("\\Aarch/([^/]+)/", file);
}
