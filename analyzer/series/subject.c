/* What a subject such as "[RFC PATCH v2 03/12] title" says. Every spelling that b4 or Patchwork
 * takes is taken. */
#include "series/input.h"

#include "base/pattern.h"

#include <stdlib.h>

/* A tag may hold another. */
#define TAG "\\[(?:[^][]|\\[[^][]*\\])*\\]"
#define REPLY "(?:(?:re|aw|sv)(?:\\[\\d+\\])?\\s*:|re\\s+(?=\\[))"
#define AGAIN "(?:fwd?|resend|repost|ping)\\s*:"
#define QUOTING "(?:FAILED:\\s)?(?:patch|applied)\\s\""
/* Neither "5.10/5.15" nor "32/64-bit" is a number. */
#define COUNT(number, total) "(?<![\\d.])" number "(?:/| of )" total "(?![\\d.]|-?bit)"

static const char TAGS[] = "(?i)^((?:\\s*(?:" TAG "|" REPLY "|" AGAIN "))+)";
static const char REPLY_IN_TAGS[] = "(?i)^(?:(?!patch).)*?(?:^|[]:])\\s*" REPLY;
/* Mail programs translate "Re:", and put it before the tag of the patch that is answered. */
static const char TRANSLATED_REPLY[] =
    "(?i)^\\s*(?!" AGAIN ")[^][\\s:]+\\s*(?::|\xEF\xBC\x9A)\\s*\\[[^]]*(patch|rfc|\\d/\\d)";

/* What robots send when a patch is merged, dropped or built, often with its diff. */
static const char NOTICE[] = "(?ix)^\\s*(?:"
                             "  \\[ (?!patch|rfc) [\\w.-]+ : \\s? [\\w./-]+ (\\s\\d+/\\d+)? \\]"
                             "| \\[ (git\\s)? pull \\b"
                             "| " QUOTING "| .* \\.patch \\s (added\\sto|removed\\sfrom) \\s)";

static unsigned find_number(const char *expression, const char *text)
{
    const char *digits = first_group(expression, text);
    return digits ? (unsigned)strtoul(digits, NULL, 10) : 0;
}

/* "v6.12" is a kernel. */
static unsigned find_version(const char *tags, const char *title)
{
    unsigned version = find_number("(?i)(?:\\b|_|patch|rfc)v(\\d{1,3})(?![.\\d])", tags);
    return version ? version : find_number("(?i)\\(v(\\d{1,3})\\)", title);
}

/* A reply or a notice has the key of the patch that it is about. */
static const char *find_key(const char *text, const char *title, bool is_reply)
{
    const char *quoted = first_group("(?i)^" QUOTING "(?:" TAG "\\s*)*(.+)\"", text);
    const char *answered = is_reply ? first_group("^[^[]*(?:\\s*" TAG ")++(.+)", text) : NULL;
    if (quoted || answered)
        title = quoted ? quoted : answered;
    if (!*title || strstr(title, "*** SUBJECT HERE ***"))
        return NULL;
    g_autofree char *lower = g_ascii_strdown(title, -1);
    g_autofree char *key = pattern_replace(own_pattern("\\(v\\d+\\)|\\s+|\\.$"), lower, "");
    return g_intern_string(key);
}

Subject read_subject(const char *text, bool answers)
{
    const char *tags = first_group(TAGS, text);
    if (!tags)
        tags = "";
    const char *rest = text + strlen(tags) + strspn(text + strlen(tags), " \t");
    const char *title = first_group("^(?:\\s*" TAG ")*+\\s*(.+)", text);
    /* Without a tag or a mail to answer, "sv:" is a subsystem. */
    bool is_reply = ((answers || strchr(tags, '[')) && text_matches(REPLY_IN_TAGS, text)) ||
                    (answers && text_matches(TRANSLATED_REPLY, text));
    return (Subject){.title = title ? title : g_intern_string(text),
                     .key = find_key(text, rest, is_reply),
                     .version = find_version(tags, rest),
                     .number = find_number(COUNT("(\\d{1,4})", "\\d{1,4}"), tags),
                     .total = find_number(COUNT("\\d{1,4}", "(\\d{1,4})"), tags),
                     .says_patch = text_matches("(?i)patch", tags),
                     .is_reply = is_reply,
                     .is_resent = text_matches("(?i)resend|repost", tags),
                     .is_notice = text_matches(NOTICE, text)};
}
