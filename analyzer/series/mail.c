/* Git splits and decodes the mails; this reads their headers and trailers. */
#include "series/input.h"

#include "base/pattern.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static const char SEPARATOR[] = "From pteflow Mon Sep 17 00:00:00 2001\n";

/* Those of git and b4, Patchwork's and Patchew's. */
static const char PREREQUISITE[] =
    "(?i)^((?:prerequisite-(?:patch|message|change)-id|depends-on|based-on): [ -~]*[!-~])";

static const char DIFF_START[] = "^(diff --git |--- .*\\n\\+\\+\\+ |@@ -\\d)";
/* The first line of a file of git format-patch. */
#define FILE_START "From [0-9a-f]{40,64} Mon Sep 17 "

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

/* A bare diff may have no empty line at all. */
static GString *headers_of(const GString *text)
{
    g_autoptr(Pattern) end = pattern_printf("^(\\n|diff |--- )");
    Match match = {0};
    size_t size = pattern_next(end, text->str, text->len, &match) ? match.start : text->len;
    return g_string_append_c(g_string_new_len(text->str, (gssize)size), '\n');
}

static int64_t read_date(const char *headers)
{
    const char *date = first_group("^Date: (?:\\w+, *)?(.+)", headers);
    struct tm time = {0};
    if (!date || !strptime(date, "%d %b %Y %T %z", &time))
        return 0;
    long zone = time.tm_gmtoff;
    return timegm(&time) - zone;
}

static void read_ids(GString *headers, Mail *mail)
{
    g_string_replace(headers, "\n\t", " ", 0);
    g_string_replace(headers, "\n ", " ", 0);
    mail->origin.message_id = first_group("(?i)^Message-ID:\\h*(<[!-~]+?>)", headers->str);
    mail->in_reply_to = first_group("(?i)^In-Reply-To:.*?(<[!-~]+?>)", headers->str);
    mail->origin.references = first_group("(?i)^References:\\h*(<[ -~]+>)", headers->str);
    if (!mail->origin.references)
        mail->origin.references = mail->in_reply_to;
}

/* A subject in the body would hide the real one, so git gets the headers alone. */
static bool read_headers(const Work *work, const GString *text, Mail *mail, GError **error)
{
    g_autoptr(GString) headers = headers_of(text);
    if (g_str_equal(headers->str, "\n"))
        return true;
    g_autoptr(GString) decoded = decode(work, headers, "-u", NULL);
    if (!decoded && !(decoded = decode(work, headers, "-n", error)))
        return false;
    read_ids(headers, mail);
    mail->sender = first_group("^Email: (.+)", decoded->str);
    /* The date in a file of git format-patch is that of the commit. */
    if (mail->origin.message_id && !text_matches("\\A" FILE_START, headers->str))
        mail->sent = read_date(decoded->str);
    mail->origin.mail_subject = first_group("^Subject: (.+)", decoded->str);
    if (mail->origin.mail_subject) {
        mail->subject = read_subject(mail->origin.mail_subject, mail->origin.references != NULL);
        mail->origin.subject = mail->subject.title;
    }
    return true;
}

/* `what` is "insert" or "delet". */
static unsigned count_in_diffstat(const char *patch, const char *what)
{
    const char *digits = first_group(
        intern_printf("\\A(?:(?!diff |@@ ).*\\n)*? \\d+ files? changed.* (\\d+) %s", what), patch);
    return digits ? (unsigned)strtoul(digits, NULL, 10) : 0;
}

/* Git ends the message at the first "---" or diff, and calls the rest the patch. */
static void read_trailers(const GString *message, const GString *patch, Mail *mail)
{
    g_autofree char *body = g_strconcat(message->str, patch->str, NULL);
    mail->base_commit = first_group("^base-commit: ([0-9a-f]{7,64})\\s*$", body);
    mail->prerequisites = all_groups(PREREQUISITE, body);
    mail->is_signed_off = text_matches("^Signed-off-by: ", message->str);
    mail->has_shortlog = text_matches("^\\S.* \\(\\d+\\):\\n  ", body);
    mail->has_diffstat = text_matches("^ \\d+ files? changed", body);
    if (!strstr(patch->str, "\n-- \n"))
        mail->promised_lines =
            count_in_diffstat(patch->str, "insert") + count_in_diffstat(patch->str, "delet");
}

static size_t find_start(const char *expression, const GString *text, size_t from)
{
    Match match = {.end = from};
    return pattern_next(own_pattern(expression), text->str, text->len, &match) ? match.start
                                                                               : text->len;
}

static void move_end(GString *from, size_t start, GString *to)
{
    g_string_append(to, from->str + start);
    g_string_truncate(from, start);
}

/* Git would make one patch of a mail that has further ones attached, so those are cut off. */
static void detach_patches(GString *message, GString *patch, GString *attached)
{
    if (find_start("^>?" FILE_START, patch, find_start(DIFF_START, patch, 0)) == patch->len)
        return;
    move_end(message, find_start("^>?" FILE_START, message, 0), attached);
    move_end(patch, attached->len ? 0 : find_start("^>?" FILE_START, patch, 0), attached);
    g_autofree char *unquoted =
        pattern_replace(own_pattern("^>(?=" FILE_START ")"), attached->str, "");
    g_string_assign(attached, unquoted);
}

/* `attached` may be NULL. */
static bool read_body(const Work *work, const GString *text, Mail *mail, GString *attached,
                      GError **error)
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
    bool is_cover = mail->subject.total && !mail->subject.number;
    if (attached && !mail->subject.is_reply && !is_cover)
        detach_patches(message, patch, attached);
    read_trailers(message, patch, mail);
    size_t start = find_start(DIFF_START, patch, 0);
    if (start < patch->len) {
        mail->runs_into = first_group("^Subject: (\\[.*PATCH.*)", patch->str + start);
        mail->diff = g_steal_pointer(&patch);
    }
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

static void free_text(void *text)
{
    g_string_free(text, true);
}

/* The text of each mail. */
static GPtrArray *split_mailbox(const Work *work, const GString *text, GError **error)
{
    g_autoptr(GString) box = as_mailbox(text);
    const char *printed = first_line(
        git_own(work, WORDS("mailsplit", "-b", "--keep-cr", "--mboxrd", "-o."), box, error));
    if (!printed)
        return NULL;
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(free_text);
    for (unsigned next = 1, count = (unsigned)strtoul(printed, NULL, 10); next <= count;) {
        GString *one = next_mail(work, &next, count, error);
        if (!one)
            return NULL;
        g_ptr_array_add(texts, one);
    }
    return g_steal_pointer(&texts);
}

/* An attached patch counts as sent in answer to the mail that carries it. */
static void inherit_headers(Mail *mail, const Mail *carrier)
{
    mail->origin.references = mail->in_reply_to = carrier->origin.message_id;
    mail->sender = carrier->sender;
    mail->sent = carrier->sent;
}

static bool read_mails(const Work *work, const GString *box, const char *name, const Mail *carrier,
                       GPtrArray *mails, GError **error)
{
    g_autoptr(GPtrArray) texts = split_mailbox(work, box, error);
    if (!texts)
        return false;
    EACH (const GString, text, texts) {
        Mail *mail = g_new(Mail, 1);
        *mail = (Mail){.origin.subject = g_intern_string(name)};
        g_ptr_array_add(mails, mail);
        g_autoptr(GString) attached = g_string_new(NULL);
        if (!read_headers(work, text, mail, error) ||
            !read_body(work, text, mail, carrier ? NULL : attached, error) ||
            (attached->len && !read_mails(work, attached, name, mail, mails, error))) {
            g_prefix_error(error, "cannot read the mail \"%s\": ", mail->origin.subject);
            return false;
        }
        if (carrier)
            inherit_headers(mail, carrier);
    }
    return true;
}

bool read_mailbox(const Work *work, const GString *text, const char *name, GPtrArray *mails,
                  GError **error)
{
    if (!text->str[strspn(text->str, " \t\r\n")])
        return fail(error, "it is empty");
    if (!strchr(text->str, '\n') && strchr(text->str, '\r'))
        return fail(error, "its lines end in CR alone; save it with LF or CRLF");
    return read_mails(work, text, name, NULL, mails, error);
}

void mail_free(void *pointer)
{
    Mail *mail = pointer;
    if (mail->diff)
        g_string_free(mail->diff, true);
    g_strfreev(mail->prerequisites);
    g_free(mail);
}
