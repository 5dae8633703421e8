/*
 * An arm of an #if is known to be off if it tests one option that the configuration decides, or
 * if it has statements of which the parser saw none. Of any other arm nothing is said.
 */
#include "series/step.h"

#include "base/arms.h"
#include "base/comments.h"

typedef struct {
    const Step *step;
    const DiffFile *file;
    const Outline *outline;
} Walk;

static const char OPTION_TEST[] =
    "\\A\\h*#\\h*(?:el)?if(?:n?def\\h+|\\h+!?\\h*(?:defined|IS_ENABLED)\\h*\\(?\\h*)"
    "(CONFIG_\\w+)\\h*\\)?\\h*(?:/[*/].*)?\\r?$";

typedef enum { FAILS, HOLDS, UNDECIDED } Truth;

static Truth evaluate(const Walk *walk, const Conditional *arm)
{
    const char *line = outline_line(walk->outline, arm->line.first)->text;
    Match match = {0};
    if (!pattern_next(own_pattern(OPTION_TEST), line, strcspn(line, "\n"), &match))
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

static bool is_off(const Walk *walk, const Conditional *arm)
{
    for (const Conditional *earlier = arm->earlier; earlier; earlier = earlier->earlier)
        if (evaluate(walk, earlier) == HOLDS)
            return true;
    return evaluate(walk, arm) == FAILS;
}

/* A file that was not parsed would have been, had it been built with these words in it. */
static bool has_unseen_statements(const Walk *walk, const Conditional *arm)
{
    bool parsed = g_hash_table_contains(walk->step->after->compiled, walk->file->new_path);
    for (unsigned number = arm->line.first; number <= arm->arm_end; number++) {
        const SourceLine *line = outline_line(walk->outline, number);
        bool acts = line->text[strcspn(line->text, "(=\n")] > '\n';
        if (line->function && acts && (parsed || line->has_vocabulary))
            return true;
    }
    return false;
}

/* The first changed line of code in the arm, or 0. */
static unsigned find_change(const Walk *walk, const Conditional *arm)
{
    for (unsigned i = 0; i < walk->file->lines->len; i++) {
        const DiffLine *line = diff_line(walk->file, i);
        if (line->new_line <= arm->line.first || line->new_line > arm->arm_end)
            continue;
        if (line->kind == DIFF_REMOVED ||
            (line->kind == DIFF_ADDED && line->new_line < arm->arm_end &&
             outline_line(walk->outline, line->new_line)->has_words))
            return line->new_line;
    }
    return 0;
}

/* Inner arms close first, so one that is off replaces the remarks on those within it. */
static void close_arm(const Walk *walk, const Conditional *arm)
{
    const char *path = walk->file->new_path;
    unsigned changed = find_change(walk, arm);
    if (!changed ||
        compiled_within(walk->step->after->compiled, path, arm->line.first, arm->arm_end) ||
        !(is_off(walk, arm) || has_unseen_statements(walk, arm)))
        return;
    GArray *remarks = walk->step->result->remarks;
    for (unsigned i = remarks->len; i--;) {
        Where where = g_array_index(remarks, Note, i).where;
        if (where.file == path && where.line > arm->line.first)
            g_array_remove_index(remarks, i);
    }
    remark(walk->step, (Where){path, outline_line(walk->outline, changed)->function, changed, 1},
           "this configuration does not build this code, so it was not checked");
}

void remark_on_arms(const Step *step, const DiffFile *file)
{
    g_autoptr(Outline) outline = outline_read(step, file->new_path);
    if (!outline)
        return;
    Walk walk = {step, file, outline};
    g_autofree char *code = without_comments(outline->text);
    g_autoptr(GPtrArray) conditionals = find_conditionals(code);
    EACH (const Conditional, conditional, conditionals)
        if (conditional->earlier)
            close_arm(&walk, conditional->earlier);
    /* The whole file counts as an arm that tests nothing, on the empty line 0. */
    close_arm(&walk, &(Conditional){.arm_end = outline->lines->len});
}
