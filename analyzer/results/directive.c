#include "results/directive.h"

#include "base/arms.h"
#include "base/comments.h"
#include "base/pattern.h"

#define MARK "pteflow-ignore"

static const char SPACES[] = " \t\r\n\f\v";

bool mentions_directive(const char *text)
{
    /* Many times faster than strcasestr(), and every file with analysed code is searched. */
    return text_matches("(?i)" MARK, text);
}

typedef struct {
    const char *source;
    char *code;     /* the source without its comments */
    GArray *starts; /* size_t: the offset of each line */
    GPtrArray *conditionals;
} Listing;

static void index_lines(const Listing *listing)
{
    for (size_t offset = 0; !offset || listing->code[offset - 1]; offset++)
        if (!offset || listing->code[offset - 1] == '\n')
            g_array_append_val(listing->starts, offset);
}

/* Counts from 1. */
static unsigned line_at(const Listing *listing, size_t offset)
{
    unsigned low = 0, high = listing->starts->len;
    while (low < high) {
        unsigned middle = (low + high) / 2;
        if (g_array_index(listing->starts, size_t, middle) <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static size_t line_start(const Listing *listing, unsigned line)
{
    return g_array_index(listing->starts, size_t, line - 1);
}

static LineRange between_conditionals(const Listing *listing, unsigned line)
{
    const GPtrArray *all = listing->conditionals;
    unsigned above = conditionals_above(all, line);
    const Conditional *before = arm_around(all, line) ? all->pdata[above - 1] : NULL,
                      *after = above < all->len ? all->pdata[above] : NULL;
    return (LineRange){before ? before->line.first + 1 : 0,
                       after ? after->line.first : listing->starts->len};
}

/* A member of an initializer counts as a statement, and so does the head of a block. */
static const char *end_of_statement(const char *at)
{
    CodeLine line = {0};
    if (*at == '#' && next_code_line(at, &line))
        return at + line.end - (at[line.end - 1] == '\n');
    for (int depth = 0; *at && (depth > 0 || !strchr(";,{}", *at)); at++)
        depth += (*at == '(') - (*at == ')');
    return at;
}

static LineRange covered_lines(const Listing *listing, size_t comment)
{
    unsigned line = line_at(listing, comment);
    const char *own = listing->code + line_start(listing, line);
    const char *next = own + strspn(own, SPACES);
    if (next < listing->code + comment)
        return (LineRange){line, line};
    return (LineRange){line_at(listing, (size_t)(next - listing->code)),
                       line_at(listing, (size_t)(end_of_statement(next) - listing->code))};
}

/* The words of a comment on one line, without the stars that frame it. */
static char *unframe(const char *start, const char *end)
{
    g_autofree char *text = g_utf8_make_valid(start, end - start);
    Pattern *frame = own_pattern("(*UTF)(*UCP)\\s*\\*+/\\Z|\\s*\\n\\s*\\*?\\s*|\\s+");
    return g_strstrip(pattern_replace(frame, text, " "));
}

/* Reads "RULE, RULE: reason". */
static void read_words(const char *words, Directive *directive)
{
    const char *colon = strchrnul(words, ':');
    g_autofree char *list = g_ascii_strdown(words, colon - words);
    g_auto(GStrv) rules = g_strsplit(list, ",", -1);
    for (char **rule = rules; *colon && *rule; rule++)
        add_unique(directive->rules, g_intern_string(g_strstrip(*rule)));
    directive->reason = g_intern_string(colon + strspn(colon, ": "));
}

/* Each mark opens a directive, which runs to the next one or to the end of the comment. */
static void read_comment(const Listing *listing, const char *start, const char *end, GArray *found)
{
    g_autofree char *comment = g_strndup(start, (size_t)(end - start));
    size_t offset = (size_t)(start - listing->source);
    for (const char *mark = strcasestr(comment, MARK), *next = NULL; mark; mark = next) {
        next = strcasestr(mark + 1, MARK);
        size_t at = offset + (size_t)(mark - comment);
        unsigned line = line_at(listing, at);
        Directive directive = {.line = line,
                               .column = (unsigned)(at - line_start(listing, line)) + 1,
                               .rules = g_ptr_array_new(),
                               .covered = covered_lines(listing, offset),
                               .arm = between_conditionals(listing, line)};
        g_autofree char *words = unframe(mark + strlen(MARK), next ? next : strchr(mark, 0));
        read_words(words, &directive);
        g_array_append_val(found, directive);
    }
}

static void directive_clear(void *directive)
{
    g_ptr_array_unref(((Directive *)directive)->rules);
}

GArray *find_directives(const char *source)
{
    GArray *found = g_array_new(false, false, sizeof(Directive));
    g_array_set_clear_func(found, directive_clear);
    if (!mentions_directive(source))
        return found;
    g_autofree char *code = without_comments(source);
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(size_t));
    g_autoptr(GPtrArray) conditionals = find_conditionals(code);
    Listing listing = {source, code, starts, conditionals};
    index_lines(&listing);
    for (const char *end = source, *start = NULL; (start = next_comment(end, &end));)
        read_comment(&listing, start, end, found);
    return found;
}
