#include "base/comments.h"

const char *prose_end(const char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return strchrnul(at, '\n');
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? end + 2 : strchr(at, '\0');
    }
    if (*at == '/')
        return NULL;
    /* A quote without a partner, as in the text of an #error, ends with its line. */
    const char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += *at == '\\' && at[1] ? 2 : 1;
    return at + (*at == quote);
}

const char *next_comment(const char *code, const char **end)
{
    for (const char *at = code; (at = strpbrk(at, PROSE_STARTS));) {
        *end = prose_end(at);
        if (*end && *at == '/')
            return at;
        at = *end ? *end : at + 1;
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
