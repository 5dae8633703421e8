#include "config/settings.h"

#include "base/pattern.h"

Settings *settings_read(const char *text)
{
    Settings *settings = g_hash_table_new(NULL, NULL);
    Pattern *line = own_pattern("^(?:# )?CONFIG_(\\w+)(?:=.*| is not set)");
    size_t size = strlen(text);
    for (Match match = {0}; pattern_next(line, text, size, &match);) {
        const char *rest = text + match.group_end;
        g_hash_table_insert(
            settings, (void *)match_group(&match, text),
            (void *)(*rest == '='
                         ? intern_printf("%.*s", (int)(match.end - match.group_end - 1), rest + 1)
                         : g_intern_static_string("n")));
    }
    return settings;
}

const char *setting_of(Settings *settings, const char *name)
{
    return g_hash_table_lookup(settings, g_intern_string(name));
}

bool setting_is_on(Settings *settings, const char *name)
{
    return setting_of(settings, name) && !g_str_equal(setting_of(settings, name), "n");
}

void set_option(GString *text, const char *name, const char *value)
{
    g_autoptr(Pattern) old = pattern_printf("^(?:# )?CONFIG_\\Q%s\\E[= ].*\\n?", name);
    g_autofree char *others = pattern_replace(old, text->str, "");
    g_string_assign(text, others);
    if (g_str_equal(value, "n"))
        g_string_append_printf(text, "# CONFIG_%s is not set\n", name);
    else
        g_string_append_printf(text, "CONFIG_%s=%s\n", name, value);
}

const char *option_of_macro(const char *macro)
{
    return first_group("\\ACONFIG_(\\w+)", macro);
}

static Truth unknown(const Meaning *meaning)
{
    return logic_variable(meaning->logic);
}

static Truth macro_truth(const Meaning *meaning, const char *macro)
{
    int64_t number = 0;
    if (read_number(macro, &number))
        return number ? ALWAYS : NEVER;
    Settings *settings = meaning->context;
    const char *name = option_of_macro(macro),
               *module = first_group("\\ACONFIG_(\\w+)_MODULE\\z", macro);
    if (!name || !settings)
        return unknown(meaning);
    return (setting_is_on(settings, name) && !g_str_equal(setting_of(settings, name), "m")) ||
                   (module && !g_strcmp0(setting_of(settings, module), "m"))
               ? ALWAYS
               : NEVER;
}

static Truth comparison_truth(const Meaning *meaning, const char *left, const char *relation,
                              const char *right)
{
    const char *values[] = {left, right};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        if (meaning->context && option_of_macro(values[i]))
            values[i] = setting_of(meaning->context, option_of_macro(values[i]));
        if (!values[i] || !read_number(values[i], &(int64_t){0}))
            return unknown(meaning);
    }
    return compare_values(values[0], relation, values[1]) ? ALWAYS : NEVER;
}

bool is_ruled_out(Settings *settings, const char *condition)
{
    g_autoptr(Logic) logic = logic_new();
    return read_expression(&(Meaning){logic, macro_truth, comparison_truth, unknown, settings},
                           condition) == NEVER;
}
