#include "model/checks.h"

#include "model/formula.h"

static const char *const OCCASIONS[] = {"store",    "early-store", "boot",     "call",
                                        "return",   "conversion",  "contract", "law",
                                        "accessor", "rebuild",     NULL};
static const unsigned SEES[] = {[ON_STORE] = SEES_STATE | SEES_STORE | SEES_CODE | SEES_SPACE,
                                [ON_EARLY_STORE] = SEES_STATE | SEES_STORE | SEES_CODE | SEES_SPACE,
                                [ON_BOOT] = SEES_STATE,
                                [ON_CALL] = SEES_STATE | SEES_CALL | SEES_CODE,
                                [ON_RETURN] = SEES_STATE,
                                [ON_CONVERSION] = SEES_STATE | SEES_LOSS | SEES_CODE,
                                [ON_CONTRACT] = SEES_STATE,
                                [ON_LAW] = SEES_STATE | SEES_STORE | SEES_GIVEN | SEES_SPACE,
                                [ON_ACCESSOR] = SEES_STATE | SEES_CALL | SEES_CODE | SEES_GIVEN,
                                [ON_REBUILD] = SEES_STATE | SEES_STORE | SEES_CALL | SEES_CODE |
                                               SEES_GIVEN | SEES_SPACE};

static bool resolve_explained(Model *model, Check *check, GError **error)
{
    if (check->explain_texts->len >= G_N_ELEMENTS(check->explained))
        return fail_at(error, check->at, "'explain' takes at most %zu flags",
                       G_N_ELEMENTS(check->explained) - 1);
    for (unsigned i = 0; i < check->explain_texts->len; i++) {
        const Formula *flag = check->explained[i] =
            formula_parse(model, check->explain_texts->pdata[i], SEES[check->on], check->at, error);
        if (!flag)
            return false;
        if ((flag->kind != FORMULA_FLAG && flag->kind != FORMULA_PROPERTY) ||
            flag->subject == SUBJECT_OLD || flag->subject == SUBJECT_SPACE)
            return fail_at(error, check->at,
                           "'explain' takes flags of the new entry or of a state variable");
    }
    return true;
}

static bool find_state(const Model *model, const char *const *name, const StateVariable **state,
                       GError **error)
{
    return !*name || (*state = model_find(model->states, *name)) ||
           fail_at(error, schema_place(&model->pool, name), "the model has no state variable '%s'",
                   *name);
}

static bool resolve_words(const Model *model, Check *check, GError **error)
{
    static const char *const BLAMES[] = {"origin", "operation", "store", "context", NULL};
    const RecordPool *pool = &model->pool;
    unsigned on = ON_STORE, severity = 0, blame = 0;
    if (!schema_pick(pool, &check->on_name, OCCASIONS, "at", &on, error) ||
        !schema_pick(pool, &check->blame, BLAMES, "blame", &blame, error) ||
        !schema_pick(pool, &check->rule->severity_name, SEVERITY_NAMES, "severity", &severity,
                     error) ||
        !schema_pick(pool, &check->severity_name, SEVERITY_NAMES, "severity", &severity, error))
        return false;
    check->on = (Occasion)on;
    check->severity = (Severity)severity;
    check->blames = (Blame)blame;
    check->fix = check->fix ? check->fix : check->rule->fix;
    return find_state(model, &check->filter_name, &check->filter, error) &&
           find_state(model, &check->requires_name, &check->required, error);
}

/* Why the keys do not go together, or NULL. */
static const char *find_misfit(const Check *check)
{
    Occasion on = check->on;
    if ((on == ON_RETURN) != (check->within && check->needs_text) ||
        !check->within != !check->needs_text)
        return "'at: return', 'within' and 'needs' go together";
    if (on == ON_LAW)
        return check->about->len && check->gives_text && !check->never_text
                   ? NULL
                   : "'at: law' needs 'about' and 'gives', and takes no 'never'";
    if ((on == ON_CONTRACT) != (check->code && check->about->len) ||
        !check->code != !check->about->len)
        return "'at: contract', 'code' and 'about' go together";
    if (check->gives_text || check->changes->len)
        return "'gives' and 'changes' go with 'at: law'";
    if (check->never_text && on != ON_STORE && on != ON_ACCESSOR && on != ON_REBUILD)
        return "'never' goes with 'at: store', 'at: accessor' and 'at: rebuild'";
    if (!check->message)
        return "a check needs the key 'message'";
    return check->when_text || on == ON_CONTRACT ? NULL : "a check needs the key 'when'";
}

static bool complete_law(const Model *model, Check *check, GError **error)
{
    const char *helper = check->about->pdata[0];
    if (!check->level && model->levels->len)
        check->level = model->levels->pdata[0];
    if (!g_ptr_array_find(model->levels, check->level, NULL))
        return fail_at(error, check->at, "a law needs one of the model's 'levels'");
    EACH (const char, name, check->changes)
        if (!model_find(model->properties, name))
            return fail_at(error, check->at, "the model has no property '%s'", name);
    if (!check->code)
        check->code = intern_printf("%s_t LEAF(%s_t entry) { return %s(entry); }", check->level,
                                    check->level, helper);
    return true;
}

static bool resolve_check(Model *model, Check *check, GError **error)
{
    if (!resolve_words(model, check, error))
        return false;
    if (find_misfit(check))
        return fail_at(error, check->at, "%s", find_misfit(check));
    if (check->on == ON_LAW && !complete_law(model, check, error))
        return false;
    if (check->within && !(check->context = model_find(model->operations, check->within)))
        return fail_at(error, schema_place(&model->pool, &check->within),
                       "the model has no operation '%s'", check->within);
    unsigned sees = SEES[check->on];
    check->when = formula_parse(model, "true", 0, check->at, error);
    return formula_parse_key(model, &check->needs_text, SEES[ON_CALL], &check->needs, error) &&
           formula_parse_key(model, &check->when_text, sees, &check->when, error) &&
           formula_parse_key(model, &check->never_text, sees, &check->never, error) &&
           formula_parse_key(model, &check->gives_text, sees, &check->gives, error) &&
           resolve_explained(model, check, error);
}

/* So a user's rule goes on working when a release brings one with its id. */
static bool join_namesakes(Model *model, GError **error)
{
    for (unsigned i = 0; i < model->rules->len; i++) {
        const Rule *rule = model->rules->pdata[i], *first = model_rule(model, rule->id);
        if (first == rule)
            continue;
        if (in_one_folder(first->at, rule->at))
            return fail_at(error, rule->at, "the rule '%s' is already defined in %s", rule->id,
                           first->at.file);
        EACH (Check, check, rule->checks) {
            check->rule = first;
            g_ptr_array_add(first->checks, check);
        }
        g_ptr_array_remove_index(model->rules, i--);
    }
    return true;
}

bool resolve_rules(Model *model, GError **error)
{
    EACH (const Rule, rule, model->rules) {
        EACH (const char, flag, rule->highlights)
            if (!model_find(model->flags, flag))
                return fail_at(error, rule->at, "the model has no flag '%s'", flag);
        EACH (Check, check, rule->checks) {
            check->rule = rule;
            if (!resolve_check(model, check, error))
                return false;
        }
    }
    if (!join_namesakes(model, error))
        return false;
    unsigned count = 0;
    EACH (const Rule, rule, model->rules)
        EACH (Check, check, rule->checks)
            check->index = count++;
    return true;
}
