/* Tells from its text alone whether a file is worth a check. */
#include "cli/cli.h"

static bool names_flag(const Model *model, const char *text)
{
    EACH (const Flag, flag, model->flags)
        if (strstr(text, flag->macro))
            return true;
    return false;
}

static bool names_operation(const Model *model, const char *text)
{
    EACH (const NameSet, operation, model->operations)
        EACH (const char, name, operation->names)
            if (strstr(text, name))
                return true;
    return false;
}

/* Only the architecture's headers and those beside the source can name its flags rightly. */
static void find_headers(const Model *model, const char *tree, const char *source, const char *text,
                         GPtrArray *headers)
{
    g_autoptr(Pattern) include =
        pattern_printf("#[ \\t]*include[ \\t]*(<asm/[^>\\n]+|\"[^\"\\n]+)");
    g_autofree char *beside = g_path_get_dirname(source);
    const char *arch = intern_printf("%s/arch/%s/include", tree, model->kbuild_arch);
    for (Match match = {0}; pattern_next(include, text, strlen(text), &match);) {
        const char *name = match_group(&match, text);
        g_autofree char *path = g_canonicalize_filename(name + 1, *name == '<' ? arch : beside);
        g_autofree char *header = NULL;
        if (g_file_get_contents(path, &header, NULL, NULL) && names_flag(model, header))
            add_unique(headers, g_intern_string(path));
    }
}

bool concerns_page_tables(const Model *model, const char *tree, const char *source,
                          const char *text, GPtrArray *headers)
{
    find_headers(model, tree, source, text, headers);
    if (headers->len || pattern_occurs(model->vocabulary_pattern, text) ||
        names_operation(model, text))
        return true;
    /* A helper such as pte_val() can be called without naming a type or a flag. */
    g_autoptr(GString) levels = g_string_new(NULL);
    EACH (const TypeGroup, group, model->types)
        EACH (const char, name, group->names)
            if (is_flag_role(group->role) && g_str_has_suffix(name, "_t"))
                g_string_append_printf(levels, "%s%.*s", levels->len ? "|" : "",
                                       (int)strlen(name) - 1, name);
    g_autoptr(Pattern) helper = pattern_printf("\\b(?:%s)\\w+\\(", levels->str);
    return pattern_occurs(helper, text);
}
