#include "base/scan.h"

Scanner scanner_new(const char *text)
{
    return (Scanner){.at = text, .text = text};
}

const char *span_intern(Span span)
{
    g_autofree char *text = g_strndup(span.start, span.length);
    return g_intern_string(text);
}

Digest word_hash(Span word)
{
    return digest_bytes(0, word.start, word.length);
}

enum { WORD = 1, MARK = 2 };

static const uint8_t CLASSES[UINT8_MAX + 1] = {
    ['0' ... '9'] = WORD, ['A' ... 'Z'] = WORD, ['a' ... 'z'] = WORD, ['_'] = WORD,  ['\0'] = MARK,
    ['\n'] = MARK,        ['\\'] = MARK,        ['"'] = MARK,         ['\''] = MARK, ['/'] = MARK,
    ['#'] = MARK,         ['('] = MARK,         [')'] = MARK,         ['{'] = MARK,  ['}'] = MARK,
    [';'] = MARK,         ['='] = MARK};

static bool is_word_character(char c)
{
    return CLASSES[(uint8_t)c] == WORD;
}

static Span take_word(Scanner *s)
{
    const char *start = s->at;
    while (*start == ' ' || *start == '\t')
        start++;
    const char *end = start;
    while (is_word_character(*end))
        end++;
    s->at = end;
    return (Span){start, (size_t)(end - start)};
}

static bool is_parameter(const Scanner *s)
{
    const char *at = s->parameters.start, *end = at + s->parameters.length;
    for (; (at = memmem(at, (size_t)(end - at), s->word.start, s->word.length)); at++)
        if (!is_word_character(at[-1]) && !is_word_character(at[s->word.length]))
            return true;
    return false;
}

/* Returns whether the directive gives a word to report. */
static bool scan_directive(Scanner *s)
{
    s->in_directive = true;
    Span keyword = take_word(s);
    if (span_is(keyword, "define") || span_is(keyword, "undef")) {
        s->role = *keyword.start == 'd' ? WORD_DEFINE : WORD_UNDEF;
        s->word = s->macro = take_word(s);
        s->parameters = (Span){s->at, *s->at == '(' ? strcspn(s->at, ")\n") : 0};
        return true;
    }
    s->at += strspn(s->at, " \t");
    if (!span_is(keyword, "include") || (*s->at != '<' && *s->at != '"'))
        return false;
    s->role = *s->at++ == '<' ? WORD_INCLUDE : WORD_LOCAL_INCLUDE;
    s->word = (Span){s->at, strcspn(s->at, ">\"\n")};
    s->at += s->word.length + strcspn(s->at + s->word.length, "/\n");
    return true;
}

static void skip_literal(Scanner *s, char quote)
{
    while (*s->at && *s->at != quote && *s->at != '\n')
        s->at += *s->at == '\\' && s->at[1] ? 2 : 1;
    s->at += *s->at == quote;
}

static void skip_comment(Scanner *s)
{
    if (*s->at == '/') {
        s->at = strchrnul(s->at, '\n');
    } else if (*s->at == '*') {
        const char *end = strstr(s->at + 1, "*/");
        s->at = end ? end + 2 : strchr(s->at, '\0');
    }
}

/* Returns whether a function's body opens here. */
static bool scan_nesting(Scanner *s, const char *mark)
{
    if (*mark == '(') {
        s->parentheses++;
    } else if (*mark == ')') {
        s->parentheses -= s->parentheses > 0;
    } else if (*mark == '{' && s->braces++ == 0 && s->candidate.start) {
        s->word = s->function = s->candidate;
        s->role = WORD_FUNCTION;
        return true;
    } else if (*mark == '}') {
        /* Both arms of an #ifdef may open a brace, so one in the first column closes them all. */
        bool first_column = mark > s->text && mark[-1] == '\n';
        s->braces = first_column ? 0 : s->braces - (s->braces > 0);
    }
    if (!s->braces && (*mark == '}' || *mark == ';' || *mark == '=')) {
        s->terminator = *mark == '=' ? s->terminator : mark;
        s->function = s->candidate = (Span){0};
        s->parentheses = 0;
    }
    return false;
}

static void scan_identifier(Scanner *s)
{
    const char *start = --s->at;
    s->word = take_word(s);
    bool is_member =
        start > s->text + 1 && (start[-1] == '.' || (start[-1] == '>' && start[-2] == '-'));
    s->role = is_member ? WORD_MEMBER : WORD_USE;
    if (*s->at == '(' && !s->in_directive && !s->braces && !s->parentheses) {
        /* What follows a parameter list is an annotation such as __releases(lock). */
        const char *before = start;
        while (before > s->text && g_ascii_isspace(before[-1]))
            before--;
        bool annotates = s->candidate.start && before > s->text && before[-1] == ')' &&
                         start[0] == '_' && s->candidate.start[0] != '_';
        if (!annotates)
            s->candidate = s->word;
    }
}

bool scan_word(Scanner *s)
{
    for (;;) {
        const char *mark = s->at;
        while (!CLASSES[(uint8_t)*mark])
            mark++;
        s->at = mark + (*mark != '\0');
        if (!*mark)
            return false;
        if (is_word_character(*mark)) {
            scan_identifier(s);
            if (!g_ascii_isdigit(*mark) && !(s->macro.start && is_parameter(s)))
                return true;
            continue;
        }
        switch (*mark) {
        case '\n':
            s->in_directive = false;
            s->macro = (Span){0};
            break;
        case '\\':
            s->at += strspn(s->at, "\r");
            s->at += *s->at == '\n';
            break;
        case '"':
        case '\'':
            skip_literal(s, *mark);
            break;
        case '/':
            skip_comment(s);
            break;
        case '#':
            if (!s->in_directive && scan_directive(s))
                return true;
            break;
        case '(':
        case ')':
        case '{':
        case '}':
        case ';':
        case '=':
            if (!s->in_directive && scan_nesting(s, mark))
                return true;
            break;
        default:
            break;
        }
    }
}
