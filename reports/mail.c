/* A mailbox with a reply to each patch that brings in a finding. Nothing is sent. */
#include "reports/series.h"

#include "results/diff.h"

enum { WIDTH = 76, LINES_QUOTED = 8, LONGEST_LINE = 900, BYTES_IN_WORD = 36 };

static const TextStyle PLAIN = {0};

/* Folds at spaces. A line never starts with a word that could be taken for a trailer or a header.
 */
static void write_folded(const char *line, const char *indent, GString *out)
{
    size_t start = out->len;
    for (const char *word = line; *word;) {
        size_t spaces = strspn(word, " "), length = strcspn(word + spaces, " ");
        bool is_label = length && word[spaces + length - 1] == ':';
        size_t width = is_label ? LONGEST_LINE : WIDTH;
        if (word > line && out->len - start + spaces + length > width) {
            start = out->len + 1;
            g_string_append_printf(out, "\n%s", indent);
        } else {
            g_string_append_len(out, word, (gssize)spaces);
        }
        g_string_append_len(out, word + spaces, (gssize)length);
        word += spaces + length;
    }
    g_string_append_c(out, '\n');
}

static void write_encoded(const char *text, GString *out)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *start = valid, *end = valid; *start; start = end) {
        while (*end && end - start < BYTES_IN_WORD)
            end = g_utf8_next_char(end);
        g_autofree char *word = g_base64_encode((const guchar *)start, (size_t)(end - start));
        g_string_append_printf(out, "%s =?UTF-8?B?%s?=", start > valid ? "\n" : "", word);
    }
    g_string_append_c(out, '\n');
}

static void write_header(const char *name, const char *value, GString *out)
{
    g_autoptr(GString) line = g_string_new(NULL);
    write_plain(value, line);
    if (g_str_is_ascii(line->str) && !strstr(line->str, "=?")) {
        g_string_append_printf(out, "%s: ", name);
        write_folded(line->str, " ", out);
        return;
    }
    g_string_append_printf(out, "%s:", name);
    write_encoded(line->str, out);
}

static void write_headers(const char *subject, const PatchOrigin *origin, GString *out)
{
    g_string_append(out, "From pteflow Mon Sep 17 00:00:00 2001\n");
    const char *address =
        first_group("<([\\w.+=%-]+@[\\w.-]+)>\\Z", origin->author ? origin->author : "");
    if (address)
        write_header("To", address, out);
    write_header("Subject", subject, out);
    if (origin->message_id) {
        write_header("In-Reply-To", origin->message_id, out);
        write_header("References",
                     origin->references
                         ? intern_printf("%s %s", origin->references, origin->message_id)
                         : origin->message_id,
                     out);
    }
    g_string_append(out, "MIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\n"
                         "Content-Transfer-Encoding: 8bit\n\n");
}

/* Every line is indented, so none can start a new mail or pass for a quote. */
static void write_indented(const char *text, GString *out)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(valid), "\n", -1);
    for (char **line = lines; *line; line++)
        write_folded(**line ? intern_printf("  %s", *line) : "", "        ", out);
    if (*lines)
        g_string_append_c(out, '\n');
}

static void write_comment(const Results *results, const Finding *finding, GString *out)
{
    g_autoptr(GString) text = g_string_new(NULL);
    write_patch_finding(results, finding, &PLAIN, text);
    write_indented(text->str, out);
}

static const DiffLine *line_at(const Diff *diff, Where where, bool added)
{
    const DiffFile *file = diff_file(diff, where.file);
    for (unsigned i = 0; file && i < file->lines->len; i++) {
        const DiffLine *line = diff_line(file, i);
        if (line->new_line != where.line || line->kind != (added ? DIFF_ADDED : DIFF_REMOVED))
            continue;
        while (!added && i + 1 < file->lines->len && line[1].kind == DIFF_REMOVED)
            line = diff_line(file, ++i);
        return line;
    }
    return NULL;
}

/* The changed line under which a finding belongs, or NULL. */
static const DiffLine *anchor_of(const Diff *diff, const Finding *finding)
{
    const DiffLine *line = line_at(diff, finding->where, true);
    for (int added = 1; added >= 0; added--)
        for (unsigned i = 0; !line && i < finding->trace->len; i++)
            line = line_at(diff, g_array_index(finding->trace, Note, i).where, added);
    return line;
}

static void write_quote(const char *text, GString *out)
{
    g_autofree char *cut = g_utf8_make_valid(text, (gssize)strnlen(text, LONGEST_LINE));
    g_string_append(out, "> ");
    for (const char *at = cut; *at; at++)
        g_string_append_c(out, g_ascii_iscntrl(*at) && *at != '\t' ? '?' : *at);
    g_string_append_c(out, '\n');
}

/* Quotes up to line `last`; those before `next` have been quoted or passed over. */
static void quote_hunk(const DiffFile *file, unsigned next, unsigned last, GString *out)
{
    unsigned hunk = last;
    while (diff_line(file, hunk)->kind != DIFF_HUNK)
        hunk--;
    if (!next)
        write_quote(file->heading, out);
    if (hunk >= next)
        write_quote(diff_line(file, hunk)->text, out);
    next = MAX(next, hunk + 1);
    if (last >= next + LINES_QUOTED) {
        g_string_append(out, "[...]\n");
        next = last + 1 - LINES_QUOTED;
    }
    for (; next <= last; next++)
        write_quote(diff_line(file, next)->text, out);
    g_string_append_c(out, '\n');
}

static void write_review(const Results *results, const Diff *diff, const GPtrArray *findings,
                         GString *out)
{
    g_autoptr(GPtrArray) anchors = g_ptr_array_new();
    EACH (const Finding, finding, findings) {
        const DiffLine *anchor = anchor_of(diff, finding);
        g_ptr_array_add(anchors, (void *)anchor);
        if (!anchor)
            write_comment(results, finding, out);
    }
    EACH (const DiffFile, file, diff->files) {
        for (unsigned i = 0, next = 0; i < file->lines->len; i++) {
            if (!g_ptr_array_find(anchors, diff_line(file, i), NULL))
                continue;
            quote_hunk(file, next, i, out);
            next = i + 1;
            for (unsigned k = 0; k < anchors->len; k++)
                if (anchors->pdata[k] == diff_line(file, i))
                    write_comment(results, findings->pdata[k], out);
        }
    }
}

static void write_opening(const Results *results, unsigned count, const char *place, GString *out)
{
    write_folded(intern_printf("pteflow, a static checker of page-table flags, reports %s in %s.%s",
                               counted(count, "finding"), place,
                               results->failures->len ? " Its check was incomplete." : ""),
                 "", out);
    g_string_append_c(out, '\n');
}

static void write_signature(GString *out)
{
    g_string_append(out,
                    "-- \npteflow " VERSION ". \"pteflow explain RULE\" describes a rule.\n\n");
}

static void write_reply(const Results *results, const PatchResult *patch, GString *out)
{
    g_autoptr(GPtrArray) findings = findings_of_patch(results, patch);
    if (!findings->len)
        return;
    const PatchOrigin *origin = &patch->origin;
    write_headers(origin->mail_subject ? intern_printf("Re: %s", origin->mail_subject)
                                       : intern_printf("Re: [PATCH %u/%u] %s", patch->number,
                                                       results->patches->len, origin->subject),
                  origin, out);
    write_opening(results, findings->len, "this patch", out);
    g_autoptr(Diff) diff = diff_read(patch->diff);
    write_review(results, diff, findings, out);
    g_autoptr(GString) notes = g_string_new(NULL);
    write_patch_notes(results, patch, &PLAIN, notes);
    if (notes->len)
        g_string_append(out, "Also about this patch:\n\n");
    write_indented(notes->str, out);
    write_signature(out);
}

static void write_letter(const Results *results, GString *out)
{
    g_autoptr(GPtrArray) findings = g_ptr_array_new();
    EACH (Finding, finding, results->findings)
        if (finding->standing == STANDING_NEW)
            g_ptr_array_add(findings, finding);
    if (!findings->len)
        return;
    write_headers(
        intern_printf("pteflow: %s in page-table flags", counted(findings->len, "finding")),
        &(PatchOrigin){0}, out);
    const char *commit = results->commit;
    write_opening(results, findings->len,
                  commit && text_matches("\\A[0-9a-f]+\\z", commit)
                      ? intern_printf("the tree at commit %.12s", commit)
                      : "the tree",
                  out);
    EACH (const Finding, finding, findings)
        write_comment(results, finding, out);
    write_signature(out);
}

void report_mail(const Report *report, GString *out)
{
    if (!report->results->patches->len)
        write_letter(report->results, out);
    EACH (const PatchResult, patch, report->results->patches)
        write_reply(report->results, patch, out);
}
