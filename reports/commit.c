/* The message that goes with the patch of --fix. */
#include "reports/report.h"

enum { COMMIT_MESSAGE_WIDTH = 72 };

static void write_paragraph(const char *text, GString *out)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    size_t line_start = out->len;
    for (char **word = words; *word; word++) {
        bool full = out->len - line_start + 1 + strlen(*word) > COMMIT_MESSAGE_WIDTH;
        if (word != words)
            g_string_append_c(out, full ? '\n' : ' ');
        line_start = full ? out->len : line_start;
        write_plain(*word, out);
    }
    g_string_append(out, "\n\n");
}

void write_commit_message(const GPtrArray *fixed, const char *arch, GString *out)
{
    g_string_append_printf(out, "Subject: [PATCH] %s/mm: Fix page-table flags\n\n", arch);
    g_autoptr(GPtrArray) paragraphs = g_ptr_array_new();
    EACH (const Finding, finding, fixed) {
        const char *name = finding->where.function,
                   *brackets = g_ascii_isupper(name[strspn(name, "_")]) ? "" : "()";
        add_unique(paragraphs, intern_printf("In %s, %s. To fix that, %s.",
                                             *name ? intern_printf("%s%s", name, brackets)
                                                   : finding->where.file,
                                             finding->message, finding->fix));
    }
    EACH (const char, paragraph, paragraphs)
        write_paragraph(paragraph, out);
    g_string_append(out, "Found and fixed by pteflow.\n---\n");
}
