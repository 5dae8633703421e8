#include "config/kconfig_text.h"

#include "base/pattern.h"

enum { TAB_WIDTH = 8 };

typedef struct {
    const char *at;
    unsigned line;
} Cursor;

static void next_line(Cursor *cursor)
{
    cursor->at = strchrnul(cursor->at, '\n');
    cursor->at += *cursor->at != '\0';
    cursor->line++;
}

static unsigned indentation(const char *line)
{
    unsigned columns = 0;
    for (; *line == ' ' || *line == '\t'; line++)
        columns = *line == ' ' ? columns + 1 : (columns / TAB_WIDTH + 1) * TAB_WIDTH;
    return columns;
}

/* It ends at the first line that is indented less than its own first one. */
static void skip_help(Cursor *cursor)
{
    for (unsigned first = 0; *cursor->at; next_line(cursor)) {
        if (strchr("\n", cursor->at[strspn(cursor->at, " \t\r")]))
            continue;
        unsigned columns = indentation(cursor->at);
        if (!columns || columns < first)
            return;
        first = first ? first : columns;
    }
}

static void read_line(Cursor *cursor, GString *line)
{
    g_string_truncate(line, 0);
    char quote = 0;
    unsigned macros = 0;
    const char *at = cursor->at;
    for (; *at && *at != '\n' && (*at != '#' || quote || macros); at++) {
        if (*at == '\\' && at[1 + (at[1] == '\r')] == '\n') {
            at = strchr(at, '\n');
            cursor->line++;
            continue;
        }
        if (*at == '\\' && at[1])
            g_string_append_c(line, *at++);
        else if (*at == '(' && (macros || (line->len && at[-1] == '$')))
            macros++;
        else if (*at == ')' && macros)
            macros--;
        else if (!macros && (quote ? *at == quote : *at == '"' || *at == '\''))
            quote = (char)(quote ? 0 : *at);
        g_string_append_c(line, *at);
    }
    cursor->at = at;
    next_line(cursor);
}

static void statement_clear(void *statement)
{
    g_free(((Statement *)statement)->text);
}

GArray *read_statements(const char *text)
{
    GArray *statements = g_array_new(false, false, sizeof(Statement));
    g_array_set_clear_func(statements, statement_clear);
    g_autoptr(GString) line = g_string_new(NULL);
    for (Cursor cursor = {text, 1}; *cursor.at;) {
        Statement statement = {.line = cursor.line};
        read_line(&cursor, line);
        const char *words = g_strstrip(line->str);
        if (g_str_equal(words, "help") || g_str_equal(words, "---help---")) {
            skip_help(&cursor);
        } else if (*words) {
            statement.rest = statement.text = g_strdup(words);
            statement.rest += strcspn(statement.rest, " \t\"'(!");
            statement.rest += strspn(statement.rest, " \t");
            g_array_append_val(statements, statement);
        }
    }
    return statements;
}

bool statement_is(const Statement *statement, const char *keyword)
{
    size_t length = strcspn(statement->text, " \t\"'(!");
    return length == strlen(keyword) && !strncmp(statement->text, keyword, length);
}

char *without_macros(const char *text, const char *replacement)
{
    return pattern_replace(own_pattern("\\$(\\((?:[^()]++|(?1))*+\\))"), text, replacement);
}
