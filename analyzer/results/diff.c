#include "results/diff.h"

#include <stdlib.h>

static const char HEADING[] = "diff --git ";

static void file_free(void *pointer)
{
    DiffFile *file = pointer;
    g_array_unref(file->lines);
    g_free(file);
}

/* Git quotes an unusual name as C would. */
static const char *read_path(const char *name, size_t prefix)
{
    g_autofree char *plain = *name == '"' ? g_strcompress(name + 1) : g_strdup(name);
    if (*name == '"' && *plain)
        plain[strlen(plain) - 1] = '\0';
    return g_intern_string(plain + MIN(prefix, strlen(plain)));
}

/* The two names in the heading are equal, unless later lines give them apart. */
static DiffFile *add_file(Diff *diff, const char *heading)
{
    const char *names = heading + strlen(HEADING);
    g_autofree char *first = g_strndup(names, strlen(names) / 2);
    const char *path = read_path(first, strlen("a/"));
    DiffFile *file = g_new(DiffFile, 1);
    *file = (DiffFile){path, path, heading, g_array_new(false, false, sizeof(DiffLine))};
    g_ptr_array_add(diff->files, file);
    return file;
}

static void read_file_header(DiffFile *file, const char *line)
{
    if (g_str_has_prefix(line, "new file "))
        file->old_path = NULL;
    else if (g_str_has_prefix(line, "deleted file "))
        file->new_path = NULL;
    else if (g_str_has_prefix(line, "rename from "))
        file->old_path = read_path(line + strlen("rename from "), 0);
    else if (g_str_has_prefix(line, "rename to "))
        file->new_path = read_path(line + strlen("rename to "), 0);
}

/* An empty side names the line before it. */
static unsigned first_line(const char *side)
{
    char *end = NULL;
    unsigned line = side ? (unsigned)strtoul(side + 1, &end, 10) : 0;
    return line + (end && g_str_has_prefix(end, ",0"));
}

static void read_hunk_line(DiffFile *file, const char *text)
{
    DiffLine line = {.kind = (DiffKind)*text, .text = text};
    if (line.kind == DIFF_HUNK) {
        line.old_line = first_line(strchr(text, '-'));
        line.new_line = first_line(strchr(text, '+'));
    } else {
        const DiffLine *last = diff_line(file, file->lines->len - 1);
        line.old_line = last->old_line + (last->kind == DIFF_KEPT || last->kind == DIFF_REMOVED);
        line.new_line = last->new_line + (last->kind == DIFF_KEPT || last->kind == DIFF_ADDED);
    }
    g_array_append_val(file->lines, line);
}

Diff *diff_read(const char *text)
{
    Diff *diff = g_new(Diff, 1);
    *diff = (Diff){g_ptr_array_new_with_free_func(file_free), g_strdup(text)};
    DiffFile *file = NULL;
    for (char *rest = diff->text, *line; (line = strsep(&rest, "\n"));) {
        if (g_str_has_suffix(line, "\r"))
            line[strlen(line) - 1] = '\0';
        if (g_str_has_prefix(line, HEADING))
            file = add_file(diff, line);
        else if (file && !file->lines->len && *line != DIFF_HUNK)
            read_file_header(file, line);
        else if (file && *line && strchr("@ +-", *line))
            read_hunk_line(file, line);
    }
    return diff;
}

void diff_free(Diff *diff)
{
    g_ptr_array_unref(diff->files);
    g_free(diff->text);
    g_free(diff);
}

const DiffFile *diff_file(const Diff *diff, const char *new_path)
{
    EACH (const DiffFile, file, diff->files)
        if (new_path && file->new_path == new_path)
            return file;
    return NULL;
}

Where diff_origin(const Diff *diff, Where place)
{
    const DiffFile *file = diff_file(diff, place.file);
    if (!file)
        return place;
    Where origin = place;
    origin.file = file->old_path;
    for (unsigned i = 0; i < file->lines->len && diff_line(file, i)->new_line <= place.line; i++) {
        const DiffLine *line = diff_line(file, i);
        bool written = line->kind == DIFF_ADDED && line->new_line == place.line;
        unsigned distance = place.line - line->new_line + (line->kind == DIFF_REMOVED);
        origin.line = written ? 0 : line->old_line + distance - (line->kind == DIFF_ADDED);
    }
    return origin;
}
