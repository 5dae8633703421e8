#include "series/outline.h"

#include "base/scan.h"

static void describe_lines(const Outline *outline, Pattern *vocabulary)
{
    SourceLine *line = &g_array_index(outline->lines, SourceLine, 1);
    const SourceLine *last = outline_line(outline, UINT_MAX);
    for (Scanner scanner = scanner_new(outline->text); scan_word(&scanner);) {
        /* A function's name is given again when its body opens. */
        if (scanner.role == WORD_FUNCTION)
            continue;
        while (line < last && line[1].text <= scanner.word.start)
            line++;
        if (!line->function && scanner.function.start && !scanner.in_directive)
            line->function = span_intern(scanner.function);
        if (!line->macro && scanner.macro.start)
            line->macro = span_intern(scanner.macro);
        line->has_words = true;
        line->has_vocabulary |=
            pattern_next(vocabulary, scanner.word.start, scanner.word.length, &(Match){0});
    }
}

Outline *outline_read(const Tree *tree, const char *file, Pattern *vocabulary)
{
    bool is_c = file && (g_str_has_suffix(file, ".c") || g_str_has_suffix(file, ".h"));
    char *text = is_c ? tree_read(tree, file) : NULL;
    if (!text)
        return NULL;
    Outline *outline = g_new(Outline, 1);
    *outline = (Outline){text, g_array_new(false, false, sizeof(SourceLine))};
    g_array_append_val(outline->lines, (SourceLine){.text = ""});
    for (const char *at = text, *end = text; *end || at == text; at = end + 1) {
        g_array_append_val(outline->lines, (SourceLine){.text = at});
        end = strchrnul(at, '\n');
    }
    describe_lines(outline, vocabulary);
    return outline;
}

void outline_free(Outline *outline)
{
    g_array_unref(outline->lines);
    g_free(outline->text);
    g_free(outline);
}

const SourceLine *outline_line(const Outline *outline, unsigned number)
{
    return &g_array_index(outline->lines, SourceLine, MIN(number, outline->lines->len - 1));
}
