/* Git splits and decodes the mails; this reads what their subjects and trailers mean. */
#include "series/input.h"

#include "base/pattern.h"

#include <stdio.h>
#include <stdlib.h>

static const char SEPARATOR[] = "From pteflow Mon Sep 17 00:00:00 2001\n";

#define REPLY "re|aw|sv"
/* Mail programs translate "Re:", and put it before the tag of the patch that is answered. */
static const char TRANSLATED_REPLY[] =
    "(?i)^\\s*(?!fwd?\\s*:)([^][\\s:]+)\\s*(?::|\xEF\xBC\x9A)\\s*\\[[^]]*patch";

static unsigned find_number(const char *expression, const char *text, unsigned otherwise)
{
    const char *digits = first_group(expression, text);
    return digits ? (unsigned)strtoul(digits, NULL, 10) : otherwise;
}

/* A carriage return on a header line came from transport. One in a hunk alone is the file's own. */
static void undo_crlf(GString *text)
{
    if (!first_group("\\A\\s*.*\\n.*\\r\\n()", text->str))
        return;
    size_t kept = 0;
    for (size_t i = 0; i < text->len; i++)
        if (text->str[i] != '\r' || text->str[i + 1] != '\n')
            text->str[kept++] = text->str[i];
    g_string_truncate(text, kept);
}

/* Deletes the file, since git would not overwrite it. */
static GString *take_part(const Work *work, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(work->folder, name, NULL), *bytes = NULL;
    size_t size = 0;
    if (!g_file_get_contents(path, &bytes, &size, error))
        return NULL;
    (void)remove(path);
    GString *text = g_string_new_len(bytes, (gssize)size);
    if (g_str_has_prefix(bytes, SEPARATOR))
        g_string_erase(text, 0, sizeof SEPARATOR - 1);
    undo_crlf(text);
    return text;
}

/* Leaves the files "message" and "patch", and returns the decoded author and subject. */
static GString *decode(const Work *work, const GString *text, const char *recoding, GError **error)
{
    return git_own(work,
                   WORDS("mailinfo", "-k", recoding, "--quoted-cr=nowarn", "message", "patch"),
                   text, error);
}

static void read_tags(Mail *mail, const char *subject)
{
    const char *tags = first_group("^((?:\\s*(?:\\[[^]]*\\]|(?i:" REPLY "|fwd?)\\s*:))+)", subject);
    if (!tags)
        tags = "";
    mail->is_reply = first_group("(?i)^(?:(?!patch).)*?(?:^|[]:])\\s*(" REPLY ")\\s*:", tags) ||
                     (mail->origin.references && first_group(TRANSLATED_REPLY, subject));
    mail->is_resent = first_group("(?i)(resend|repost)", tags) != NULL;
    mail->version = find_number("(?i)(?:\\b|_|patch|rfc)v(\\d{1,3})(?![.\\d])", tags, 1);
    mail->number = find_number("(?<![\\w.])(\\d{1,4})/\\d{1,4}\\b(?!\\.)", tags, 0);
    mail->total = find_number("(?<![\\w.])\\d{1,4}/(\\d{1,4})\\b(?!\\.)", tags, 0);
    const char *title = first_group("^(?:\\s*\\[[^]]*\\])*\\s*(.*)", subject);
    mail->origin.subject = title && *title ? title : subject;
}

/* A bare diff may have no empty line at all. */
static GString *headers_of(const GString *text)
{
    g_autoptr(Pattern) end = pattern_printf("^(\\n|diff |--- )");
    Match match = {0};
    size_t size = pattern_next(end, text->str, text->len, &match) ? match.start : text->len;
    return g_string_append_c(g_string_new_len(text->str, (gssize)size), '\n');
}

/* A subject in the body would hide the real one, so git gets the headers alone. */
static bool read_headers(const Work *work, const GString *text, Mail *mail, GError **error)
{
    g_autoptr(GString) headers = headers_of(text);
    if (g_str_equal(headers->str, "\n"))
        return true;
    g_autoptr(GString) decoded = decode(work, headers, "-u", error);
    if (!decoded)
        return false;
    g_string_replace(headers, "\n\t", " ", 0);
    g_string_replace(headers, "\n ", " ", 0);
    mail->origin.message_id = first_group("(?i)^Message-ID:\\h*(<[!-~]+?>)", headers->str);
    mail->origin.references = first_group("(?i)^References:\\h*(<[ -~]+>)", headers->str);
    if (!mail->origin.references)
        mail->origin.references = first_group("(?i)^In-Reply-To:\\h*(<[!-~]+?>)", headers->str);
    mail->origin.mail_subject = first_group("^Subject: (.+)", decoded->str);
    if (mail->origin.mail_subject)
        read_tags(mail, mail->origin.mail_subject);
    return true;
}

static bool read_body(const Work *work, const GString *text, Mail *mail, GError **error)
{
    /* A wrong charset on the prose is no reason to stop. */
    g_autoptr(GString) decoded = decode(work, text, "-n", error);
    g_autoptr(GString) message = decoded ? take_part(work, "message", error) : NULL;
    g_autoptr(GString) patch = message ? take_part(work, "patch", error) : NULL;
    if (!patch)
        return false;
    const char *name = first_group("^Author: (.+)", decoded->str);
    const char *address = first_group("^Email: (.+)", decoded->str);
    if (name && address)
        mail->origin.author = intern_printf("%s <%s>", name, address);
    g_string_append(message, patch->str);
    mail->base_commit = first_group("^base-commit: ([0-9a-f]{7,64})\\s*$", message->str);
    mail->has_prerequisites = first_group("^prerequisite-(patch-id):", message->str) != NULL;
    const char *second = first_group("^Subject: (\\[.*PATCH.*)", patch->str);
    if (second && !mail->is_reply)
        return fail(error, "it runs on into \"%s\" without a \"From \" line between them", second);
    if (!strstr(patch->str, "\n-- \n"))
        mail->promised_lines =
            find_number("\\A(?:(?!diff |@@ ).*\\n)*? \\d+ files? changed, (\\d+) insert",
                        patch->str, 0) +
            find_number("\\A(?:(?!diff |@@ ).*\\n)*? \\d+ files? changed.* (\\d+) delet",
                        patch->str, 0);
    if (first_group("^(diff --git |--- .*\\n\\+\\+\\+ |@@ -\\d)", patch->str))
        mail->diff = g_steal_pointer(&patch);
    return true;
}

/* An attached format-patch file starts with a "From " line, at which git splits the mail. */
static bool lacks_last_part(const GString *text)
{
    g_autoptr(GString) headers = headers_of(text);
    const char *boundary = first_group("(?i)\\bboundary=\"?([^\"\\s;]+)", headers->str);
    return boundary && !strstr(text->str, intern_printf("\n--%s--", boundary));
}

static GString *next_mail(const Work *work, unsigned *next, unsigned count, GError **error)
{
    g_autoptr(GString) text = take_part(work, intern_printf("%04u", (*next)++), error);
    while (text && *next <= count && lacks_last_part(text)) {
        g_autoptr(GString) rest = take_part(work, intern_printf("%04u", (*next)++), error);
        if (!rest)
            return NULL;
        g_string_append(text, rest->str);
    }
    return g_steal_pointer(&text);
}

/* Git takes all of a text for one mail unless it starts with a separator. */
static GString *as_mailbox(const GString *text)
{
    const char *start = text->str + strspn(text->str, " \t\r\n");
    GString *box = g_string_new(g_str_has_prefix(start, "From ") ? "" : SEPARATOR);
    g_string_append(box, start);
    return g_str_has_suffix(start, "\n") ? box : g_string_append_c(box, '\n');
}

bool read_mailbox(const Work *work, const GString *text, const char *name, GPtrArray *mails,
                  GError **error)
{
    if (!text->str[strspn(text->str, " \t\r\n")])
        return fail(error, "it is empty");
    if (!strchr(text->str, '\n') && strchr(text->str, '\r'))
        return fail(error, "its lines end in CR alone; save it with LF or CRLF");
    g_autoptr(GString) box = as_mailbox(text);
    const char *printed = first_line(
        git_own(work, WORDS("mailsplit", "-b", "--keep-cr", "--mboxrd", "-o."), box, error));
    if (!printed)
        return false;
    for (unsigned next = 1, count = (unsigned)strtoul(printed, NULL, 10); next <= count;) {
        Mail *mail = g_new(Mail, 1);
        *mail = (Mail){.origin.subject = g_intern_string(name), .version = 1};
        g_ptr_array_add(mails, mail);
        g_autoptr(GString) one = next_mail(work, &next, count, error);
        if (!one || !read_headers(work, one, mail, error) || !read_body(work, one, mail, error)) {
            g_prefix_error(error, "cannot read the mail \"%s\": ", mail->origin.subject);
            return false;
        }
    }
    return true;
}

void mail_free(void *pointer)
{
    Mail *mail = pointer;
    if (mail->diff)
        g_string_free(mail->diff, true);
    g_free(mail);
}
