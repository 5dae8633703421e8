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

Pattern *own_pattern(const char *expression)
{
    static GMutex lock;
    static GHashTable *compiled;
    g_mutex_lock(&lock);
    if (!compiled)
        compiled = g_hash_table_new(g_str_hash, g_str_equal);
    Pattern *pattern = g_hash_table_lookup(compiled, expression);
    if (!pattern) {
        pattern = pattern_printf("%s", expression);
        g_hash_table_insert(compiled, pattern->text, pattern);
    }
    g_mutex_unlock(&lock);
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

char *pattern_replace(Pattern *pattern, const char *text, const char *replacement)
{
    const uint32_t options = PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_EXTENDED |
                             PCRE2_SUBSTITUTE_UNKNOWN_UNSET | PCRE2_SUBSTITUTE_UNSET_EMPTY |
                             PCRE2_SUBSTITUTE_OVERFLOW_LENGTH;
    g_autofree char *result = NULL;
    int status = PCRE2_ERROR_NOMEMORY;
    /* If the room is too small, the first try tells how much it takes. */
    PCRE2_SIZE size = strlen(text) + 1;
    for (int tries = 0; tries < 2 && status == PCRE2_ERROR_NOMEMORY; tries++) {
        result = g_realloc(result, size);
        status = pcre2_substitute(pattern->code, (PCRE2_SPTR)text, PCRE2_ZERO_TERMINATED, 0,
                                  options, NULL, NULL, (PCRE2_SPTR)replacement,
                                  PCRE2_ZERO_TERMINATED, (PCRE2_UCHAR *)result, &size);
    }
    return status < 0 ? g_strdup(text) : g_steal_pointer(&result);
}

bool text_matches(const char *expression, const char *text)
{
    return pattern_occurs(own_pattern(expression), text);
}

const char *first_group(const char *expression, const char *text)
{
    Match match = {0};
    bool found = pattern_next(own_pattern(expression), text, strlen(text), &match);
    return found ? match_group(&match, text) : NULL;
}

char **all_groups(const char *expression, const char *text)
{
    Pattern *pattern = own_pattern(expression);
    g_autoptr(GStrvBuilder) groups = g_strv_builder_new();
    size_t size = strlen(text);
    for (Match match = {0}; pattern_next(pattern, text, size, &match);)
        g_strv_builder_add(groups, match_group(&match, text));
    return g_strv_builder_end(groups);
}

const char *match_group(const Match *match, const char *text)
{
    g_autofree char *group =
        g_strndup(text + match->group_start, match->group_end - match->group_start);
    return g_intern_string(group);
}
