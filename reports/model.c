/* What the model bound to, for pteflow model. */
#include "reports/export.h"

#include "results/json.h"

static const char *const STATE_NAMES[] = {"bound", "absent", "broken"};

static void write_place_line(const Note *note, const char *before, const TextStyle *style,
                             GString *out)
{
    g_string_append(out, "      ");
    write_place(note->where, style, out);
    write_plain(intern_printf("%s%s", before, note->text), out);
    g_string_append_c(out, '\n');
}

void report_model_text(const Report *report, GString *out)
{
    const char *kind = NULL;
    EACH (const ModelPart, part, report->results->model_parts) {
        if (g_strcmp0(kind, part->kind))
            g_string_append_printf(out, "%s%s:\n", kind ? "\n" : "", part->kind);
        kind = part->kind;
        const char *detail = part->detail;
        const Note *only = g_str_equal(kind, "name") && part->places->len && !*detail
                               ? &g_array_index(part->places, Note, 0)
                               : NULL;
        if (only)
            detail = join_text(only->text == part->name ? "" : intern_printf("as %s", only->text),
                               " ", intern_printf("in %s", only->where.file));
        write_plain(join_text(intern_printf("  %-34s %s", part->name, STATE_NAMES[part->state]),
                              "  ", detail),
                    out);
        g_string_append_c(out, '\n');
        for (unsigned i = 0; !only && i < part->places->len; i++)
            write_place_line(&g_array_index(part->places, Note, i), "", &report->style, out);
        for (unsigned i = 0; i < part->excused->len; i++)
            write_place_line(&g_array_index(part->excused, Note, i), "excused from ",
                             &report->style, out);
    }
}

void report_model_json(const Report *report, GString *out)
{
    json_t *parts = json_array();
    EACH (const ModelPart, part, report->results->model_parts)
        json_array_append_new(
            parts, json_pack("{s:s, s:o, s:s, s:o, s:o, s:o}", "kind", part->kind, "name",
                             text_to_json(part->name), "state", STATE_NAMES[part->state], "detail",
                             text_to_json(part->detail), "places", notes_to_json(part->places),
                             "excused", notes_to_json(part->excused)));
    write_json(json_pack("{s:s, s:o}", "arch", report->results->arch, "parts", parts),
               JSON_INDENT(1), out);
}
