/*
 * An arm of an #if is known to be off if it tests one option that the configuration decides, or
 * if it has statements of which the parser saw none. Of any other arm nothing is said.
 */
#include "series/step.h"

typedef struct {
    unsigned first, last; /* the lines of its directives */
    bool is_off, rest_is_off;
} Arm;

typedef struct {
    const Step *step;
    const DiffFile *file;
    const Outline *outline;
    Pattern *option_test;
} Walk;

static const char OPTION_TEST[] =
    "\\A\\h*#\\h*(?:el)?if(?:n?def\\h+|\\h+!?\\h*(?:defined|IS_ENABLED)\\h*\\(?\\h*)"
    "(CONFIG_\\w+)\\h*\\)?\\h*(?:/[*/].*)?\\r?$";

typedef enum { FAILS, HOLDS, UNDECIDED } Truth;

static Truth evaluate(const Walk *walk, const char *line)
{
    Match match = {0};
    if (!pattern_next(walk->option_test, line, strcspn(line, "\n"), &match))
        return UNDECIDED;
    const Series *series = walk->step->series;
    if (!series->options)
        return UNDECIDED;
    g_autofree char *test = g_strndup(line, match.group_start);
    const char *name = match_group(&match, line);
    bool is_set = strstr(series->options, intern_printf("#define %s ", name)) ||
                  (strstr(test, "IS_ENABLED") &&
                   strstr(series->options, intern_printf("#define %s_MODULE ", name)));
    return is_set != (strstr(test, "ndef") || strchr(test, '!')) ? HOLDS : FAILS;
}

/* A file that was not parsed would have been, had it been built with these words in it. */
static bool has_unseen_statements(const Walk *walk, const Arm *arm)
{
    bool parsed = g_hash_table_contains(walk->step->after->compiled, walk->file->new_path);
    for (unsigned number = arm->first; number <= arm->last; number++) {
        const SourceLine *line = outline_line(walk->outline, number);
        bool acts = line->text[strcspn(line->text, "(=\n")] > '\n';
        if (line->function && acts && (parsed || line->has_vocabulary))
            return true;
    }
    return false;
}

/* The first changed line of code in the arm, or 0. */
static unsigned find_change(const Walk *walk, const Arm *arm)
{
    for (unsigned i = 0; i < walk->file->lines->len; i++) {
        const DiffLine *line = diff_line(walk->file, i);
        if (line->new_line <= arm->first || line->new_line > arm->last)
            continue;
        if (line->kind == DIFF_REMOVED || (line->kind == DIFF_ADDED && line->new_line < arm->last &&
                                           outline_line(walk->outline, line->new_line)->has_words))
            return line->new_line;
    }
    return 0;
}

/* Inner arms close first, so one that is off replaces the remarks on those within it. */
static void close_arm(const Walk *walk, const Arm *arm)
{
    const char *path = walk->file->new_path;
    unsigned changed = find_change(walk, arm);
    if (!changed || compiled_within(walk->step->after->compiled, path, arm->first, arm->last) ||
        !(arm->is_off || has_unseen_statements(walk, arm)))
        return;
    GArray *remarks = walk->step->result->remarks;
    for (unsigned i = remarks->len; i--;) {
        Where where = g_array_index(remarks, Note, i).where;
        if (where.file == path && where.line > arm->first)
            g_array_remove_index(remarks, i);
    }
    remark(walk->step, (Where){path, outline_line(walk->outline, changed)->function, changed, 1},
           "this configuration does not build this code, so it was not checked");
}

static void take_directive(const Walk *walk, GArray *open, unsigned number, const char *word)
{
    Arm earlier = {0};
    bool opens = g_str_has_prefix(word, "if"), closes = g_str_has_prefix(word, "endif");
    if (!opens && !closes && !g_str_has_prefix(word, "el"))
        return;
    if (!opens && open->len > 1) {
        earlier = g_array_index(open, Arm, open->len - 1);
        earlier.last = number;
        g_array_set_size(open, open->len - 1);
        close_arm(walk, &earlier);
    }
    if (closes)
        return;
    Truth truth = evaluate(walk, outline_line(walk->outline, number)->text);
    Arm arm = {.first = number,
               .is_off = earlier.rest_is_off || truth == FAILS,
               .rest_is_off = earlier.rest_is_off || truth == HOLDS};
    g_array_append_val(open, arm);
}

void remark_on_arms(const Step *step, const DiffFile *file)
{
    g_autoptr(Outline) outline = outline_read(step, file->new_path);
    if (!outline)
        return;
    g_autoptr(Pattern) option_test = pattern_printf("%s", OPTION_TEST);
    Walk walk = {step, file, outline, option_test};
    Arm whole = {.last = outline->lines->len};
    g_autoptr(GArray) open = g_array_new(false, false, sizeof(Arm));
    g_array_append_val(open, whole);
    for (unsigned number = 1; number < outline->lines->len; number++) {
        const char *text = outline_line(outline, number)->text;
        text += strspn(text, " \t");
        if (*text == '#')
            take_directive(&walk, open, number, text + 1 + strspn(text + 1, " \t"));
    }
    close_arm(&walk, &whole);
}
