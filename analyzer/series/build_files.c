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

static GBytes *content_for_kbuild(const Tree *tree, const BuildPolicy *policy, const char *path)
{
    g_autoptr(GArray) refused = g_array_new(false, false, sizeof(unsigned));
    char *text = !policy->is_trusted && is_data(policy, path) ? data_of(tree, path, refused)
                                                              : tree_read(tree, path);
    return text ? g_bytes_new_take(text, strlen(text)) : NULL;
}

GHashTable *find_build_files(const Series *series, const BuildPolicy *policy, const char *state,
                             Digest *digest)
{
    const Tree *tree = series_tree(series, state);
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_bytes_unref);
    Digest steering = 0, names = 0;
    GHashTableIter each;
    g_hash_table_iter_init(&each, tree->replaced);
    for (void *path, *content; g_hash_table_iter_next(&each, &path, &content);) {
        bool is_given = policy->is_trusted || is_data(policy, path) || is_inert(path);
        if (!is_given || (arch_of_file(path) && !g_str_equal(arch_of_file(path), policy->arch)))
            continue;
        g_hash_table_insert(files, path, content_for_kbuild(tree, policy, path));
        /* The content's path is its git id. */
        if (is_build_file(policy, path) || pattern_occurs(policy->header_sources, path))
            steering += digest_text(digest_text(0, path), content ? last_name(content) : "");
        else if (!content || !is_file(intern_printf("%s/%s", tree->root, (char *)path)))
            names += g_str_has_suffix(path, ".h") ? 0 : digest_text(content != NULL, path);
    }
    *digest = steering ? steering + names : 0;
    return steering ? g_steal_pointer(&files) : NULL;
}
