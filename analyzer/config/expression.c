#include "config/expression.h"

#include "base/pattern.h"

static const char TOKEN[] = "\"(?:[^\"\\\\]|\\\\.)*\"|'(?:[^'\\\\]|\\\\.)*'|"
                            "[\\w$.-]+|&&|\\|\\||[!=<>]=|\\S";

/* The text may be a stranger's. */
enum { DEEPEST = 100 };

typedef struct {
    const Meaning *meaning;
    const char *text;
    size_t size;
    Match match;
    const char *token; /* the next one, or "" */
    unsigned depth;
    bool is_damaged;
} Reader;

static const char *take(Reader *reader)
{
    const char *taken = reader->token;
    reader->token = pattern_next(own_pattern(TOKEN), reader->text, reader->size, &reader->match)
                        ? match_group(&reader->match, reader->text)
                        : "";
    return taken;
}

static bool take_if(Reader *reader, const char *token)
{
    return g_str_equal(reader->token, token) && take(reader);
}

static const char *take_word(Reader *reader)
{
    const char *word = take(reader);
    if (strlen(word) > 1 && strchr("\"'", *word))
        return intern_printf("\"%.*s", (int)strlen(word) - 2, word + 1);
    reader->is_damaged |= !*word || !(g_ascii_isalnum(*word) || strchr("_$-", *word));
    return word;
}

static Truth read_atom(Reader *reader)
{
    const Meaning *meaning = reader->meaning;
    const char *left = take_word(reader), *relation = reader->token;
    bool compares = *relation && (strchr("=<>", *relation) || g_str_equal(relation, "!="));
    const char *right = compares && take(reader) ? take_word(reader) : "";
    if (reader->is_damaged || strchr(left, '$') || strchr(right, '$'))
        return meaning->of_unknown(meaning);
    return compares ? meaning->of_comparison(meaning, left, relation, right)
                    : meaning->of_name(meaning, left);
}

static Truth read_any(Reader *reader);

static Truth read_operand(Reader *reader)
{
    int sign = 1;
    while (take_if(reader, "!"))
        sign = -sign;
    if (reader->depth == DEEPEST || !take_if(reader, "("))
        return sign * read_atom(reader);
    reader->depth++;
    Truth inner = read_any(reader);
    reader->depth--;
    reader->is_damaged |= !take_if(reader, ")");
    return sign * inner;
}

static Truth read_any(Reader *reader)
{
    Logic *logic = reader->meaning->logic;
    Truth any = NEVER;
    do {
        Truth all = read_operand(reader);
        while (take_if(reader, "&&"))
            all = logic_and(logic, all, read_operand(reader));
        any = logic_or(logic, any, all);
    } while (take_if(reader, "||"));
    return any;
}

Truth read_expression(const Meaning *meaning, const char *text)
{
    Reader reader = {meaning, text, strlen(text), .token = ""};
    take(&reader);
    Truth truth = read_any(&reader);
    return reader.is_damaged || *reader.token ? meaning->of_unknown(meaning) : truth;
}

bool read_number(const char *word, int64_t *number)
{
    char *end = NULL;
    *number = g_ascii_strtoll(word, &end, 0);
    return end != word && !end[strspn(end, "uUlL")];
}

bool compare_values(const char *left, const char *relation, const char *right)
{
    int64_t a = 0, b = 0;
    int order =
        read_number(left, &a) && read_number(right, &b) ? (a > b) - (a < b) : strcmp(left, right);
    if (*relation == '!')
        return order != 0;
    return strchr(relation, "<=>"[1 + (order > 0) - (order < 0)]) != NULL;
}

static const char *grouped(const char *condition, const char *weaker)
{
    bool is_closed = text_matches("\\A!?(\\((?:[^()]++|(?1))*+\\))\\z", condition);
    return strpbrk(condition, weaker) && !is_closed ? intern_printf("(%s)", condition) : condition;
}

const char *both_conditions(const char *a, const char *b)
{
    if (g_str_equal(a, "0") || g_str_equal(b, "1") || g_str_equal(a, b))
        return g_intern_string(a);
    if (g_str_equal(b, "0") || g_str_equal(a, "1"))
        return g_intern_string(b);
    return intern_printf("%s && %s", grouped(a, "|?"), grouped(b, "|?"));
}

const char *either_condition(const char *a, const char *b)
{
    if (g_str_equal(a, "1") || g_str_equal(b, "0") || g_str_equal(a, b))
        return g_intern_string(a);
    if (g_str_equal(b, "1") || g_str_equal(a, "0"))
        return g_intern_string(b);
    return intern_printf("%s || %s", a, b);
}

const char *opposite_condition(const char *condition)
{
    if (g_str_equal(condition, "0") || g_str_equal(condition, "1"))
        return g_intern_string(*condition == '0' ? "1" : "0");
    return intern_printf("!%s", grouped(condition, "|&<>=?"));
}

const char *enabled_condition(const char *macro)
{
    return intern_printf("(%s || %s_MODULE)", macro, macro);
}
