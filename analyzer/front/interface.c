#include "front/interface.h"

#include "base/comments.h"

/* A run of gaps becomes one byte: a line end if it has one, which may end a directive. */
static void add_gap(GString *text, bool ends_line)
{
    char *last = text->str + text->len - 1;
    if (*last != ' ' && *last != '\n')
        g_string_append_c(text, ends_line ? '\n' : ' ');
    else if (ends_line)
        *last = '\n';
}

static const char *add_piece(GString *text, const char *at)
{
    const char *end = strchr(PROSE_STARTS, *at) ? prose_end(at) : NULL;
    if (end && *at == '/') {
        add_gap(text, false);
        /* A backslash carries a // comment on, and that must not look like code. */
        if (at[1] == '/' && memchr(at, '\\', (size_t)(end - at)))
            g_string_append_len(text, at, end - at);
        return end;
    }
    if (g_ascii_isspace(*at)) {
        add_gap(text, *at == '\n' || *at == '\r');
        return at + 1;
    }
    if (*at == '\\')
        end = at + 1 + strspn(at + 1, " \t\r\n");
    else if (!end)
        end = at + 1 + strcspn(at + 1, PROSE_STARTS "\\ \t\r\n");
    g_string_append_len(text, at, end - at);
    /* What was copied must not pass for a gap. */
    if (g_ascii_isspace(end[-1]))
        g_string_append_c(text, '\\');
    return end;
}

static void add_code(GString *text, const char *at, const char *end)
{
    while (at < end)
        at = add_piece(text, at);
}

Digest interface_digest(Digest seed, const Glossary *header)
{
    seed = digest_text(seed, header->path);
    if (!header->text || strlen(header->text) != header->size)
        return digest_bytes(seed, header->text, header->size);
    g_autoptr(GString) text = g_string_new("\n");
    const char *at = header->text;
    EACH (const Defined, function, header->definitions) {
        /* An extern declaration in a body holds outside it too. */
        if (!function->body || memmem(header->text + function->body, function->end - function->body,
                                      "extern", strlen("extern")))
            continue;
        add_code(text, at, header->text + function->body);
        at = header->text + function->end - 1;
    }
    add_code(text, at, header->text + header->size);
    return digest_bytes(seed, text->str, text->len);
}
