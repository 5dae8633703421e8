#include "base/replacement.h"

#include "base/pattern.h"

typedef enum { OCTAL, HEXADECIMAL, CONTROL, GROUP, LETTER_CASE, LITERAL, PIECE_KINDS } PieceKind;

/* The first that matches counts, so \101 is a letter and \10 a group. */
static const char *const PIECES[PIECE_KINDS] = {
    [OCTAL] = "\\A\\\\(0[0-7]{1,3}|[1-7][0-7]{2})",
    [HEXADECIMAL] = "\\A\\\\x(?|([[:xdigit:]]{2})|\\{([[:xdigit:]]+)\\})",
    [CONTROL] = "\\A\\\\([abtnvfr])",
    [GROUP] = "\\A\\\\(?|(\\d\\d?)|g<(\\d+|[A-Za-z]\\w*)>)",
    [LETTER_CASE] = "\\A\\\\[luLUE]",
    [LITERAL] = "\\A(?|\\\\(\\\\)|([^\\\\]+))"};

static void append_literal(GString *out, const char *text)
{
    for (; *text; text++) {
        if (*text == '\\' || *text == '$')
            g_string_append_c(out, '\\');
        g_string_append_c(out, *text);
    }
}

static void append_piece(GString *out, PieceKind kind, const char *piece)
{
    if (kind == OCTAL || kind == HEXADECIMAL) {
        char character[8] = {0};
        g_unichar_to_utf8((gunichar)strtoul(piece, NULL, kind == OCTAL ? 8 : 16), character);
        append_literal(out, character);
    } else if (kind == CONTROL) {
        g_autofree char *character = g_strcompress(intern_printf("\\%s", piece));
        g_string_append(out, *piece == 'a' ? "\a" : character);
    } else if (kind == GROUP) {
        g_string_append_printf(out, "${%s}", piece);
    } else if (kind == LETTER_CASE) {
        g_string_append(out, piece);
    } else {
        append_literal(out, piece);
    }
}

/* Returns where the next piece starts, or NULL if none starts here. */
static const char *take_piece(const char *at, GString *out)
{
    for (PieceKind kind = 0; kind < PIECE_KINDS; kind++) {
        Match match = {0};
        if (pattern_next(own_pattern(PIECES[kind]), at, strlen(at), &match)) {
            append_piece(out, kind, match_group(&match, at));
            return at + match.end;
        }
    }
    return NULL;
}

const char *translate_replacement(const char *written, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (const char *at = written, *next = NULL; *at; at = next)
        if (!(next = take_piece(at, out))) {
            fail(error, "bad replacement '%s': no known escape starts at '%s'", written, at);
            return NULL;
        }
    return g_intern_string(out->str);
}
