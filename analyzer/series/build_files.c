#include "series/build_files.h"

#include "config/conditions.h"
#include "config/declarative.h"

static const char BUILD_FILE[] = "(^|/)((GNU)?[Mm]akefile|Kbuild|Kconfig)[^/]*$|\\.mk$|"
                                 "^scripts/|(^|/)configs/|^arch/[^/]+/tools/";
/* The build's own programs and their makefiles are never data. A name may reach a shell. */
static const char MAY_BE_DATA[] = "\\A(?!scripts/|tools/)[\\w./+-]+\\z";
/* Scripts read these lines, and a shell may evaluate a field. */
static const char TABLE_LINE[] = "\\A[\\w\\t .,:+-]*(?:#.*)?\\z";

bool is_build_file(const BuildPolicy *policy, const char *path)
{
    return text_matches(BUILD_FILE, path) || pattern_occurs(policy->header_tables, path);
}

static bool is_data(const BuildPolicy *policy, const char *path)
{
    return text_matches(MAY_BE_DATA, path) &&
           (is_kconfig(path) || is_makefile(path) || pattern_occurs(policy->header_tables, path));
}

static char *plain_table(const char *trusted, const char *changed, GArray *refused)
{
    g_auto(GStrv) old = g_strsplit(trusted, "\n", -1), new = g_strsplit(changed, "\n", -1);
    for (unsigned line = 1; new[line - 1]; line++) {
        char *text = new[line - 1];
        if (g_strv_contains((const char *const *)old, text))
            continue;
        if (!text_matches(TABLE_LINE, text)) {
            g_array_append_val(refused, line);
            *text = '\0';
        }
        *strchrnul(text, '#') = '\0';
    }
    return g_strjoinv("\n", new);
}

static char *data_of(const Tree *tree, const char *path, GArray *refused)
{
    g_autoptr(Tree) own = tree_new(tree->root, NULL);
    g_autofree char *trusted = tree_read(own, path), *changed = tree_read(tree, path);
    if (!changed)
        return NULL;
    return is_kconfig(path) || is_makefile(path)
               ? declarative_part(path, trusted ? trusted : "", changed, refused)
               : plain_table(trusted ? trusted : "", changed, refused);
}

bool find_refused_lines(const Tree *tree, const BuildPolicy *policy, const char *path,
                        GArray *lines)
{
    if (is_data(policy, path))
        g_free(data_of(tree, path, lines));
    return is_data(policy, path);
}

static bool is_given(const BuildPolicy *policy, const char *path)
{
    return (policy->is_trusted || is_data(policy, path) || is_inert(path)) &&
           (!arch_of_file(path) || g_str_equal(arch_of_file(path), policy->arch));
}

static bool has_file(const Tree *tree, const char *path)
{
    g_autofree char *text = tree_read(tree, path);
    return text != NULL;
}

/* 0 if nothing of the change is data. */
static Digest digest_data(const Tree *tree, const char *path)
{
    g_autoptr(GArray) refused = g_array_new(false, false, sizeof(unsigned));
    g_autoptr(Tree) own = tree_new(tree->root, NULL);
    g_autofree char *before = data_of(own, path, refused), *after = data_of(tree, path, refused);
    return g_strcmp0(before, after)
               ? digest_text(digest_text(after != NULL, path), after ? after : "")
               : 0;
}

Digest digest_build_files(const Series *series, const BuildPolicy *policy, const char *state)
{
    const Tree *tree = series_tree(series, state);
    Digest steering = 0, names = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, tree->replaced);
    for (void *path, *content; g_hash_table_iter_next(&each, &path, &content);) {
        if (!is_given(policy, path))
            continue;
        if (!policy->is_trusted && is_data(policy, path))
            steering += digest_data(tree, path);
        /* The content's name is its git id. */
        else if (is_build_file(policy, path) || pattern_occurs(policy->header_sources, path))
            steering += digest_text(digest_text(0, path), content ? last_name(content) : "");
        else if (!content || !is_file(intern_printf("%s/%s", tree->root, (char *)path)))
            names += g_str_has_suffix(path, ".h") ? 0 : digest_text(content != NULL, path);
    }
    return steering ? steering + names : 0;
}

static GBytes *bytes_of(char *text)
{
    return text ? g_bytes_new_take(text, strlen(text)) : NULL;
}

static bool changes_header_source(const Tree *tree, const BuildPolicy *policy)
{
    g_autoptr(GList) paths = g_hash_table_get_keys(tree->replaced);
    for (const GList *path = paths; path; path = path->next)
        if (is_given(policy, path->data) && pattern_occurs(policy->header_sources, path->data))
            return true;
    return false;
}

GHashTable *find_build_files(const Series *series, const BuildPolicy *policy, const char *state,
                             bool with_sources)
{
    if (!digest_build_files(series, policy, state))
        return NULL;
    const Tree *tree = series_tree(series, state), *base = series_tree(series, series->base);
    with_sources |= policy->is_trusted || changes_header_source(tree, policy);
    GHashTable *files = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
    g_autoptr(GArray) refused = g_array_new(false, false, sizeof(unsigned));
    GHashTableIter each;
    g_hash_table_iter_init(&each, tree->replaced);
    for (void *path, *content; g_hash_table_iter_next(&each, &path, &content);) {
        if (!is_given(policy, path))
            continue;
        if (!policy->is_trusted && is_data(policy, path))
            g_hash_table_insert(files, path, bytes_of(data_of(tree, path, refused)));
        else if (with_sources || !content)
            g_hash_table_insert(files, path, bytes_of(tree_read(tree, path)));
        else if (!has_file(base, path))
            g_hash_table_insert(files, path, bytes_of(g_strdup("")));
        else if (g_hash_table_contains(base->replaced, path))
            g_hash_table_insert(files, path, bytes_of(tree_read(base, path)));
    }
    return files;
}
