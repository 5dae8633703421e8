/* Positions, and the few facts that only the source text holds. */
#include "front/lower.h"

typedef struct {
    IrString name;
    const char *path; /* of its content */
    bool is_header;
    GMappedFile *mapped;
} SourceFile;

typedef struct {
    const char *start, *at, *end;
} Text;

void source_file_free(void *pointer)
{
    SourceFile *file = pointer;
    if (file->mapped)
        g_mapped_file_unref(file->mapped);
}

static SourceFile *source_file(Lowering *l, CXFile handle)
{
    SourceFile *file = g_hash_table_lookup(l->files, handle);
    if (!file) {
        const char *path = take_string(clang_getFileName(handle));
        file = ARENA_NEW(&l->arena, SourceFile, ir_add_string(l->ir, path),
                         files_actual(l->disk, path), !g_str_has_suffix(path, ".c"), NULL);
        g_hash_table_insert(l->files, handle, file);
    }
    return file;
}

/* Mapped here, since clang_getFileContents() loads every file of a precompiled header. */
static Text text_at(Lowering *l, CXFile handle, unsigned offset)
{
    SourceFile *file = handle ? source_file(l, handle) : NULL;
    if (file && !file->mapped && file->path)
        file->mapped = g_mapped_file_new(file->path, false, NULL);
    if (!file || !file->mapped || offset >= g_mapped_file_get_length(file->mapped))
        return (Text){0};
    const char *start = g_mapped_file_get_contents(file->mapped);
    return (Text){start, start + offset, start + g_mapped_file_get_length(file->mapped)};
}

static Text spelling_of(Lowering *l, CXCursor cursor)
{
    CXFile file = NULL;
    unsigned offset = 0;
    clang_getSpellingLocation(clang_getCursorLocation(cursor), &file, NULL, NULL, &offset);
    return text_at(l, file, offset);
}

static const char *take_word(Text *text)
{
    while (text->at < text->end && (*text->at == ' ' || *text->at == '\t' || *text->at == '#'))
        text->at++;
    const char *start = text->at;
    while (text->at < text->end && (g_ascii_isalnum(*text->at) || *text->at == '_'))
        text->at++;
    return start ? intern_printf("%.*s", (int)(text->at - start), start) : "";
}

IrPosition position_at(Lowering *l, CXSourceLocation location)
{
    IrPosition position = {0};
    CXFile file = NULL;
    clang_getFileLocation(location, &file, &position.line, &position.column, NULL);
    position.file = file ? source_file(l, file)->name : 0;
    return position;
}

IrPosition position_of(Lowering *l, CXCursor cursor)
{
    return position_at(l, clang_getCursorLocation(cursor));
}

static unsigned file_offset(CXCursor cursor, CXFile *file)
{
    unsigned offset = 0;
    clang_getFileLocation(clang_getCursorLocation(cursor), file, NULL, NULL, &offset);
    return offset;
}

const char *word_at(Lowering *l, CXCursor cursor)
{
    CXFile file = NULL;
    unsigned offset = file_offset(cursor, &file);
    Text text = text_at(l, file, offset);
    return take_word(&text);
}

const char *attribute_name(Lowering *l, CXCursor attribute)
{
    Text text = spelling_of(l, attribute);
    return take_word(&text);
}

bool written_together(CXCursor a, CXCursor b)
{
    return file_offset(a, NULL) == file_offset(b, NULL);
}

bool in_header(Lowering *l, CXCursor cursor)
{
    CXFile file = NULL;
    file_offset(cursor, &file);
    return !file || source_file(l, file)->is_header;
}

static bool starts_logical_line(const Text *text)
{
    const char *at = text->at;
    if (at == text->start)
        return true;
    if (*--at != '\n')
        return false;
    at -= at > text->start && at[-1] == '\r';
    return at == text->start || at[-1] != '\\';
}

bool in_marked_macro(Lowering *l, CXCursor cursor)
{
    Text text = spelling_of(l, cursor);
    while (!starts_logical_line(&text))
        text.at--;
    return g_str_equal(take_word(&text), "define") &&
           g_ptr_array_find(l->vocabulary->marked, take_word(&text), NULL);
}

/* Moves to the last character of a comment or literal that starts here; true for a comment. */
static bool skip_opaque_text(Text *text)
{
    const char *at = text->at;
    bool slash = *at == '/' && at + 1 < text->end;
    if (slash && (at[1] == '*' || at[1] == '/')) {
        const char *closer = at[1] == '*' ? "*/" : "\n";
        const char *close = memmem(at + 2, (size_t)(text->end - at - 2), closer, strlen(closer));
        text->at = close ? close + strlen(closer) - 1 : text->end;
        return true;
    }
    if (*at == '"' || *at == '\'')
        for (text->at++; text->at < text->end && *text->at != *at; text->at++)
            text->at += *text->at == '\\';
    return false;
}

unsigned for_clauses(Lowering *l, CXCursor cursor)
{
    unsigned present = 0, clause = 0, depth = 0;
    for (Text text = spelling_of(l, cursor); text.at < text.end; text.at++) {
        char c = *text.at;
        if (skip_opaque_text(&text) || g_ascii_isspace(c) || c == '\\')
            continue;
        if (c == ')' && --depth == 0)
            break;
        if (c == ';' && depth == 1)
            clause++;
        else if (depth > 0)
            present |= 1U << MIN(clause, 2);
        depth += c == '(';
    }
    return present;
}
