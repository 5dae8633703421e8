/*
 * Ties a finding to the lines of its patch. A step of the trace that the patch wrote is certain.
 * Otherwise, as when the patch removes a line or changes a mask at boot, the changed lines that
 * have most to do with the trace are named.
 */
#include "series/outline.h"
#include "series/step.h"

#include "base/scan.h"

enum { MOST_POINTERS = 3, LONGEST_QUOTE = 160 };

/* Each outweighs all those before it together. */
enum { IS_CODE = 1, IS_BUILT = 2, NAMES_FLAGS = 4, IS_ON_TRACE = 8 };

static bool mark_written_steps(const Step *step, Finding *finding)
{
    Where marked = {0};
    for (unsigned i = 0; i < finding->trace->len; i++) {
        Note *note = &g_array_index(finding->trace, Note, i);
        if (!note->where.line || diff_origin(step->diff, note->where).line ||
            (note->where.file == marked.file && note->where.line == marked.line))
            continue;
        note->text =
            intern_printf("%s (patch %u writes this line)", note->text, step->result->number);
        marked = note->where;
    }
    return marked.line;
}

static bool is_on_trace(const Finding *finding, const SourceLine *line)
{
    bool found = line->function && finding->where.function == line->function;
    for (unsigned i = 0; line->function && i < finding->trace->len; i++)
        found |= g_array_index(finding->trace, Note, i).where.function == line->function;
    for (unsigned i = 0; line->macro && i < finding->macros->len; i++)
        found |= g_array_index(finding->macros, Note, i).text == line->macro;
    return found;
}

/* What is left around a removed line tells where that was. */
static const SourceLine *surroundings(const Outline *outline, const DiffLine *line)
{
    unsigned number = line->new_line;
    if (line->kind == DIFF_REMOVED && !outline_line(outline, number)->has_words)
        while (number && !outline_line(outline, number)->has_words)
            number--;
    return outline_line(outline, number);
}

static unsigned weigh(const Step *step, const Finding *finding, const DiffFile *file,
                      const Outline *outline, const DiffLine *line)
{
    const SourceLine *source = surroundings(outline, line);
    bool removed = line->kind == DIFF_REMOVED;
    if (removed ? !text_matches("\\A-(?!\\s*(\\* |/[*/])).*\\w", line->text)
                : line->kind != DIFF_ADDED || !source->has_words)
        return 0;
    bool names_flags = source->has_vocabulary && !removed;
    for (Scanner scanner = scanner_new(line->text + 1); removed && scan_word(&scanner);)
        names_flags |= pattern_occurs(step->reviewer->vocabulary, span_intern(scanner.word));
    return IS_CODE + (names_flags ? NAMES_FLAGS : 0U) +
           (g_hash_table_contains(step->after->compiled, file->new_path) ? IS_BUILT : 0U) +
           (is_on_trace(finding, source) ? IS_ON_TRACE : 0U);
}

static Note pointer_to(const Step *step, const DiffFile *file, const Outline *outline,
                       const DiffLine *line)
{
    g_autofree char *code = g_strstrip(g_strdelimit(g_strdup(line->text + 1), "\t", ' '));
    g_autofree char *quote = g_utf8_substring(code, 0, MIN(g_utf8_strlen(code, -1), LONGEST_QUOTE));
    return (Note){
        .where = {file->new_path, surroundings(outline, line)->function, MAX(line->new_line, 1), 1},
        .text = intern_printf("patch %u %s: %s", step->result->number,
                              line->kind == DIFF_ADDED ? "writes this line" : "removes", quote)};
}

void point_at_change(const Step *step, Finding *finding)
{
    if (mark_written_steps(step, finding))
        return;
    g_autoptr(GArray) pointers = g_array_new(false, false, sizeof(Note));
    unsigned best = IS_CODE;
    EACH (const DiffFile, file, step->diff->files) {
        g_autoptr(Outline) outline =
            outline_read(step->tree, file->new_path, step->reviewer->vocabulary);
        for (unsigned i = 0; outline && i < file->lines->len; i++) {
            unsigned weight = weigh(step, finding, file, outline, diff_line(file, i));
            if (weight > best)
                g_array_set_size(pointers, 0);
            best = MAX(best, weight);
            if (weight < best || pointers->len == MOST_POINTERS)
                continue;
            Note pointer = pointer_to(step, file, outline, diff_line(file, i));
            g_array_append_val(pointers, pointer);
        }
    }
    g_array_prepend_vals(finding->trace, pointers->data, pointers->len);
}
