#include "results/comments.h"

/* A quote without a partner, as in the text of an #error, ends with its line. */
static const char *skip_literal(const char *quote)
{
    const char *at = quote + 1;
    while (*at && *at != *quote && *at != '\n')
        at += *at == '\\' && at[1] ? 2 : 1;
    return at + (*at != 0);
}

const char *next_comment(const char *code, const char **end)
{
    for (const char *at = code; (at = strpbrk(at, "/\"'"));) {
        if (at[0] == '/' && at[1] == '/') {
            *end = strchrnul(at, '\n');
            return at;
        }
        if (at[0] == '/' && at[1] == '*') {
            const char *close = strstr(at + 2, "*/");
            *end = close ? close + 2 : strchr(at, 0);
            return at;
        }
        at = *at == '/' ? at + 1 : skip_literal(at);
    }
    return NULL;
}

char *without_comments(const char *source)
{
    char *code = g_strdup(source);
    for (const char *end = source, *at = NULL; (at = next_comment(end, &end));)
        for (; at < end; at++)
            code[at - source] = *at == '\n' ? '\n' : ' ';
    return code;
}
