#include "model/levels.h"

static const char PLACEHOLDER[] = "pxx";

static bool has_placeholder(const char *text)
{
    return text && strstr(text, PLACEHOLDER);
}

static const char *at_level(const char *text, const char *level)
{
    if (!has_placeholder(text))
        return text;
    g_autoptr(GString) spelled = g_string_new(text);
    g_string_replace(spelled, PLACEHOLDER, level, 0);
    return g_intern_string(spelled->str);
}

static GPtrArray *new_list(Model *model)
{
    GPtrArray *list = g_ptr_array_new();
    g_ptr_array_add(model->pool.lists, list);
    return list;
}

static void spell_out_names(Model *model, GPtrArray **names)
{
    GPtrArray *spelled = new_list(model);
    EACH (const char, name, *names)
        for (unsigned i = 0; i < (has_placeholder(name) ? model->levels->len : 1); i++)
            g_ptr_array_add(
                spelled,
                (void *)(has_placeholder(name) ? at_level(name, model->levels->pdata[i]) : name));
    *names = spelled;
}

static void write_property(Model *model, Property *property)
{
    for (unsigned i = 0; i < (property->space_type ? 1 : model->levels->len); i++) {
        const char *level = property->space_type ? "" : model->levels->pdata[i];
        const char *parameter = property->space_type
                                    ? intern_printf("struct %s *space", property->space_type)
                                    : intern_printf("%s_t entry", level);
        property->codes[i] = new_list(model);
        EACH (const char, test, property->tests)
            g_ptr_array_add(property->codes[i],
                            (void *)intern_printf("unsigned long long LEAF(%s) { return (%s); }",
                                                  parameter, at_level(test, level)));
    }
}

static Check *check_at_level(Model *model, const Check *check, const char *level)
{
    Check *copy = schema_copy_record(&model->pool, check, sizeof *check);
    copy->level = level;
    copy->code = at_level(check->code, level);
    copy->message = at_level(check->message, level);
    copy->about = new_list(model);
    EACH (const char, name, check->about)
        g_ptr_array_add(copy->about, (void *)at_level(name, level));
    return copy;
}

static void spell_out_checks(Model *model, Rule *rule)
{
    GPtrArray *checks = new_list(model);
    EACH (Check, check, rule->checks) {
        if (!check->about->len || !has_placeholder(check->about->pdata[0]))
            g_ptr_array_add(checks, check);
        else
            EACH (const char, level, model->levels)
                g_ptr_array_add(checks, check_at_level(model, check, level));
    }
    rule->checks = checks;
}

bool spell_out_levels(Model *model, GError **error)
{
    if (model->levels->len > MAX_LEVELS)
        return fail_at(error, model->at, "a model has at most %d levels", MAX_LEVELS);
    EACH (NameGroup, group, model->name_groups) {
        spell_out_names(model, &group->functions);
        spell_out_names(model, &group->words);
    }
    EACH (NameSet, operation, model->operations)
        spell_out_names(model, &operation->names);
    EACH (NameSet, helper, model->helpers)
        spell_out_names(model, &helper->names);
    EACH (Property, property, model->properties)
        write_property(model, property);
    EACH (Rule, rule, model->rules)
        spell_out_checks(model, rule);
    return true;
}
