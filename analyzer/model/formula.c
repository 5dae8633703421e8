#include "model/formula.h"

enum { MAX_NESTING = 100, MAX_SIZE = 10000 };

typedef struct {
    Model *model;
    const char *at;
    const char *problem;
    Written place;
    unsigned sees, depth;
} Parser;

static const Formula *make(Parser *parser, Formula formula)
{
    formula.needs |= (formula.a ? formula.a->needs : 0) | (formula.b ? formula.b->needs : 0);
    formula.size =
        MIN(MAX_SIZE, 1 + (formula.a ? formula.a->size : 0) + (formula.b ? formula.b->size : 0));
    if (formula.size == MAX_SIZE && !parser->problem)
        parser->problem = intern_printf("with its definitions it has more than %d parts", MAX_SIZE);
    Formula *made = ARENA_ARRAY(&parser->model->pool.arena, Formula, 1);
    *made = formula;
    return made;
}

static const Formula *complain(Parser *parser, const char *problem)
{
    if (!parser->problem)
        parser->problem = problem;
    return make(parser, (Formula){.kind = FORMULA_TRUE});
}

static bool accept(Parser *parser, const char *token)
{
    parser->at += strspn(parser->at, " \t\n");
    if (!g_str_has_prefix(parser->at, token))
        return false;
    parser->at += strlen(token);
    return true;
}

static const Formula *resolve_word(Parser *parser, const char *word)
{
    static const struct {
        const char *word;
        FormulaKind kind;
        unsigned needs;
    } WORDS[] = {{"true", FORMULA_TRUE, 0},
                 {"slot", FORMULA_PROTECTION_FIELD, SEES_ENTRY},
                 {"truncated", FORMULA_TRUNCATED, SEES_STORE},
                 {"plain_frame", FORMULA_PLAIN_FRAME, SEES_STORE},
                 {"booted", FORMULA_LAST, SEES_STATE},
                 {"derived", FORMULA_DERIVED, SEES_STORE},
                 {"from_slot", FORMULA_FROM_PROTECTION_FIELD, SEES_STORE},
                 {"same_frame", FORMULA_SAME_FRAME, SEES_STORE | SEES_GIVEN},
                 {"shares_flags", FORMULA_SHARES_FLAGS, SEES_STORE | SEES_GIVEN},
                 {"from_table", FORMULA_FROM_TABLE, SEES_GIVEN},
                 {"in_place", FORMULA_IN_PLACE, SEES_STORE},
                 {"private", FORMULA_PRIVATE, SEES_STORE},
                 {"saved", FORMULA_SAVED, SEES_STORE}};
    /* A user's definition keeps its meaning when a release brings one of the same name. */
    EACH (const Definition, own, parser->model->definitions)
        if (g_str_equal(own->named.name, word) && own->formula &&
            in_one_folder(own->named.at, parser->place))
            return own->formula;
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        if (g_str_equal(word, WORDS[i].word))
            return make(parser, (Formula){.kind = WORDS[i].kind, .needs = WORDS[i].needs});
    const Named *fact = model_find(parser->model->facts, word);
    const Definition *definition = model_find(parser->model->definitions, word);
    if (fact)
        return make(parser, (Formula){.kind = FORMULA_FACT, .named = fact});
    return definition ? definition->formula : NULL;
}

static const Formula *resolve_flag(Parser *parser, const char *subject, const char *name)
{
    Formula formula = {
        .kind = FORMULA_FLAG, .named = model_find(parser->model->flags, name), .needs = SEES_STORE};
    if (g_str_equal(subject, "old")) {
        formula.subject = SUBJECT_OLD;
    } else if (g_str_equal(subject, "entry")) {
        formula.subject = SUBJECT_ENTRY;
        formula.needs = SEES_ENTRY;
    } else if (g_str_equal(subject, "lost")) {
        formula.subject = SUBJECT_LOST;
        formula.needs = SEES_LOSS;
    } else if (g_str_equal(subject, "given")) {
        formula.subject = SUBJECT_GIVEN;
        formula.needs = SEES_GIVEN;
    } else if (!g_str_equal(subject, "new")) {
        formula.subject = SUBJECT_STATE;
        formula.needs = SEES_STATE;
        if (!(formula.state = model_find(parser->model->states, subject)))
            return NULL;
    }
    if (g_str_equal(name, "aliased") && formula.subject == SUBJECT_NEW)
        formula.kind = FORMULA_ALIASED;
    else if (g_str_equal(name, "empty"))
        formula.kind = FORMULA_EMPTY;
    else if (!formula.named)
        return NULL;
    return make(parser, formula);
}

static const Formula *resolve_property(Parser *parser, const char *subject, const char *name)
{
    const Property *property = model_find(parser->model->properties, name);
    if (!property)
        return NULL;
    Formula formula = {.kind = FORMULA_PROPERTY, .named = &property->named};
    if (g_str_equal(subject, property->space_type ? "space" : "given")) {
        formula.subject = property->space_type ? SUBJECT_SPACE : SUBJECT_GIVEN;
        formula.needs = property->space_type ? SEES_SPACE : SEES_GIVEN;
    } else if (!property->space_type && g_str_equal(subject, "new")) {
        formula.needs = SEES_STORE;
    }
    return formula.needs ? make(parser, formula) : NULL;
}

static const Formula *resolve_pair(Parser *parser, const char *prefix, const char *name)
{
    const Model *model = parser->model;
    const struct {
        const char *prefix;
        const GPtrArray *list;
        FormulaKind kind;
        unsigned needs;
    } PREFIXES[] = {{"level", model->types, FORMULA_LEVEL, SEES_STORE},
                    {"from", model->types, FORMULA_FROM_LEVEL, SEES_STORE},
                    {"in", model->contexts, FORMULA_CONTEXT, SEES_CODE},
                    {"ors", model->states, FORMULA_ORS, SEES_STORE},
                    {"erases", model->states, FORMULA_ERASES, SEES_STORE},
                    {"via", model->helpers, FORMULA_VIA, SEES_STORE},
                    {"changed_by", model->helpers, FORMULA_CHANGED_BY, SEES_STORE},
                    {"calls", model->operations, FORMULA_CALL, SEES_CALL},
                    {"also", model->operations, FORMULA_ALSO, SEES_GIVEN | SEES_CALL},
                    {"with", model->operations, FORMULA_WITH, SEES_GIVEN | SEES_CALL},
                    {"after", model->operations, FORMULA_AFTER, SEES_GIVEN | SEES_CALL},
                    {"reaches", model->landmarks, FORMULA_REACHES, SEES_CALL}};
    for (size_t i = 0; i < G_N_ELEMENTS(PREFIXES); i++) {
        const Named *named =
            g_str_equal(prefix, PREFIXES[i].prefix) ? model_find(PREFIXES[i].list, name) : NULL;
        if (named)
            return make(
                parser,
                (Formula){.kind = PREFIXES[i].kind, .named = named, .needs = PREFIXES[i].needs});
    }
    static const char *const LOSSES[] = {[LOST_BY_NARROWING] = "narrowing",
                                         [LOST_BY_COMPLEMENT] = "complement",
                                         [LOST_BY_BOOL] = "bool",
                                         NULL};
    unsigned loss = 0;
    if (g_str_equal(prefix, "by") && choose_word(name, LOSSES, "", &loss, NULL))
        return make(
            parser,
            (Formula){.kind = FORMULA_LOST_BY, .lost_by = (LostBy)loss, .needs = SEES_LOSS});
    const Formula *flag = resolve_flag(parser, prefix, name);
    return flag ? flag : resolve_property(parser, prefix, name);
}

static const Formula *parse_name(Parser *parser)
{
    const char *start = parser->at;
    while (g_ascii_isalnum(*parser->at) || *parser->at == '_' || *parser->at == '.')
        parser->at++;
    if (parser->at == start)
        return complain(parser, *start ? intern_printf("expected a name at '%.20s'", start)
                                       : "it ends where a name is expected");
    g_autofree char *word = g_strndup(start, (size_t)(parser->at - start));
    g_auto(GStrv) parts = g_strsplit(word, ".", 2);
    const Formula *formula =
        parts[1] ? resolve_pair(parser, parts[0], parts[1]) : resolve_word(parser, word);
    if (!formula)
        return complain(parser, intern_printf("the model defines no '%s'", word));
    if (formula->needs & ~parser->sees)
        return complain(parser, intern_printf("'%s' has no meaning here", word));
    return formula;
}

static const Formula *parse_implication(Parser *parser);

static const Formula *negate(Parser *parser, const Formula *formula)
{
    return make(parser, (Formula){.kind = FORMULA_NOT, .a = formula});
}

static const Formula *parse_primary(Parser *parser)
{
    if (++parser->depth > MAX_NESTING)
        return complain(parser, "it is nested too deeply");
    const Formula *formula = NULL;
    if (accept(parser, "!")) {
        formula = negate(parser, parse_primary(parser));
    } else if (accept(parser, "(")) {
        formula = parse_implication(parser);
        if (!accept(parser, ")"))
            complain(parser, "a ')' is missing");
    } else {
        formula = parse_name(parser);
    }
    parser->depth--;
    return formula;
}

static const Formula *parse_equality(Parser *parser)
{
    const Formula *left = parse_primary(parser);
    bool differs = accept(parser, "!=");
    if (!differs && !accept(parser, "=="))
        return left;
    const Formula *same =
        make(parser, (Formula){.kind = FORMULA_SAME, .a = left, .b = parse_primary(parser)});
    return differs ? negate(parser, same) : same;
}

static const Formula *parse_chain(Parser *parser, FormulaKind kind)
{
    const Formula *chain = NULL;
    do {
        const Formula *next =
            kind == FORMULA_OR ? parse_chain(parser, FORMULA_AND) : parse_equality(parser);
        chain = chain ? make(parser, (Formula){.kind = kind, .a = chain, .b = next}) : next;
    } while (!parser->problem && accept(parser, kind == FORMULA_OR ? "||" : "&&"));
    return chain;
}

static const Formula *parse_implication(Parser *parser)
{
    const Formula *left = parse_chain(parser, FORMULA_OR);
    if (!accept(parser, "->"))
        return left;
    return make(parser, (Formula){.kind = FORMULA_OR,
                                  .a = negate(parser, left),
                                  .b = parse_chain(parser, FORMULA_OR)});
}

const Formula *formula_parse(Model *model, const char *text, unsigned sees, Written at,
                             GError **error)
{
    Parser parser = {.model = model, .at = text, .place = at, .sees = sees};
    const Formula *formula = parse_implication(&parser);
    if (accept(&parser, "") && *parser.at)
        complain(&parser, intern_printf("expected &&, || or the end at '%.20s'", parser.at));
    if (!parser.problem)
        return formula;
    fail_at(error, at, "in the condition '%s': %s", text, parser.problem);
    return NULL;
}

bool formula_parse_key(Model *model, const char *const *text, unsigned sees,
                       const Formula **formula, GError **error)
{
    return !*text ||
           (*formula = formula_parse(model, *text, sees, schema_place(&model->pool, text), error));
}

bool formula_mentions(const Formula *formula, const Named *named)
{
    return formula && (formula->named == named || formula_mentions(formula->a, named) ||
                       formula_mentions(formula->b, named));
}

bool check_mentions(const Check *check, const Named *named)
{
    return formula_mentions(check->when, named) || formula_mentions(check->needs, named) ||
           formula_mentions(check->never, named) || formula_mentions(check->gives, named);
}
