#include "base/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

struct Pattern {
    pcre2_code *code;

    char *text;
    GHashTable *answers; /* of pattern_occurs_interned() */
};

Pattern *pattern_new(const char *expression, GError **error)
{
    int code = 0;
    PCRE2_SIZE offset = 0;
    pcre2_code *compiled = pcre2_compile((PCRE2_SPTR)expression, PCRE2_ZERO_TERMINATED,
                                         PCRE2_MULTILINE, &code, &offset, NULL);
    if (!compiled) {
        PCRE2_UCHAR message[256];
        pcre2_get_error_message(code, message, sizeof message);
        fail(error, "bad regular expression '%s': %s", expression, (char *)message);
        return NULL;
    }
    pcre2_jit_compile(compiled, PCRE2_JIT_COMPLETE);
    Pattern *pattern = g_new(Pattern, 1);
    *pattern = (Pattern){compiled, g_strdup(expression), NULL};
    return pattern;
}

Pattern *pattern_printf(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *expression = g_strdup_vprintf(format, args);
    va_end(args);
    GError *error = NULL;
    Pattern *pattern = pattern_new(expression, &error);
    g_assert_no_error(error);
    return pattern;
}

const char *pattern_text(const Pattern *pattern)
{
    return pattern->text;
}

void pattern_free(Pattern *pattern)
{
    g_free(pattern->text);
    g_clear_pointer(&pattern->answers, g_hash_table_unref);

    pcre2_code_free(pattern->code);
    g_free(pattern);
}

/* One for each thread, so that threads can share a pattern. */
static pcre2_match_data *room_for_match(void)
{
    static GPrivate room = G_PRIVATE_INIT((GDestroyNotify)pcre2_match_data_free);
    pcre2_match_data *own = g_private_get(&room);
    if (!own)
        g_private_set(&room, own = pcre2_match_data_create(2, NULL));
    return own;
}

bool pattern_next(Pattern *pattern, const char *text, size_t size, Match *match)
{
    pcre2_match_data *found = room_for_match();
    int groups =
        pcre2_match(pattern->code, (PCRE2_SPTR)text, size, match->end, PCRE2_NOTEMPTY, found, NULL);
    /* 0 says that there are more groups than room. */
    if (groups < 0)
        return false;
    const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(found);
    const PCRE2_SIZE *group = groups != 1 && offsets[2] != PCRE2_UNSET ? offsets + 2 : offsets;
    *match = (Match){offsets[0], offsets[1], group[0], group[1]};
    return true;
}

bool pattern_occurs(Pattern *pattern, const char *text)
{
    return pattern_next(pattern, text, strlen(text), &(Match){0});
}

bool pattern_occurs_interned(Pattern *pattern, const char *text)
{
    void *answer = NULL;
    if (!pattern->answers)
        pattern->answers = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_lookup_extended(pattern->answers, text, NULL, &answer))
        g_hash_table_insert(pattern->answers, (void *)text,
                            answer = pattern_occurs(pattern, text) ? pattern : NULL);
    return answer != NULL;
}

const char *first_group(const char *expression, const char *text)
{
    g_autoptr(Pattern) pattern = pattern_printf("%s", expression);
    Match match = {0};
    return pattern_next(pattern, text, strlen(text), &match) ? match_group(&match, text) : NULL;
}

const char *match_group(const Match *match, const char *text)
{
    g_autofree char *group =
        g_strndup(text + match->group_start, match->group_end - match->group_start);
    return g_intern_string(group);
}
