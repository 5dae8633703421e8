/* Regular expressions over bytes; ^ and $ match at every line. */
#pragma once

#include "base/base.h"

typedef struct Pattern Pattern;

typedef struct {
    size_t start, end;             /* the whole match; the next search begins at its end */
    size_t group_start, group_end; /* the first group, or the whole match */
} Match;

Pattern *pattern_new(const char *expression, GError **error);
/* For the program's own expressions, which are known to compile. */
Pattern *pattern_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* The same, compiled once and never freed. */
Pattern *own_pattern(const char *expression);
const char *pattern_text(const Pattern *pattern);
void pattern_free(Pattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pattern, pattern_free)

/* Finds the match after *match, which starts out zeroed. */
bool pattern_next(Pattern *pattern, const char *text, size_t size, Match *match);
bool pattern_occurs(Pattern *pattern, const char *text);
/* Remembers the answer by the text's address, and so is for one thread. */
bool pattern_occurs_interned(Pattern *pattern, const char *text);

/* Replaces every match. The replacement is in PCRE2's extended syntax, and a group that is unset or
 * unknown gives nothing. If matching fails, the text stays. */
char *pattern_replace(Pattern *pattern, const char *text, const char *replacement);

/* The interned text of the first group. */
const char *match_group(const Match *match, const char *text);

/* These take one of the program's own expressions. */
bool text_matches(const char *expression, const char *text);
/* The first group of the first match, interned, or NULL. */
const char *first_group(const char *expression, const char *text);
/* The first group of each match. */
char **all_groups(const char *expression, const char *text);
