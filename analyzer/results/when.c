#include "results/when.h"

bool when_restricts(const char *when)
{
    return when && !g_str_equal(when, WHEN_ALWAYS);
}

char **when_alternatives(const char *when)
{
    return g_strsplit(when, WHEN_OR, -1);
}

char **when_terms(const char *alternative)
{
    return g_strsplit(alternative, WHEN_AND, -1);
}

const char *when_either(const char *first, const char *second)
{
    if (!first || !second || first == second)
        return first ? first : second;
    g_autofree char *both = g_strconcat(first, WHEN_OR, second, NULL);
    g_auto(GStrv) all = when_alternatives(both);
    g_autoptr(GPtrArray) distinct = g_ptr_array_new_null_terminated(0, NULL, true);
    for (char **alternative = all; *alternative; alternative++)
        add_unique(distinct, g_intern_string(*alternative));
    g_autofree char *joined = g_strjoinv(WHEN_OR, (char **)distinct->pdata);
    return g_intern_string(g_strv_contains((const char **)all, WHEN_ALWAYS) ? WHEN_ALWAYS : joined);
}
