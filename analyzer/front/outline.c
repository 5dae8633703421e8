#include "front/outline.h"

#include "base/scan.h"

/* What stands between two terminators at file scope. */
typedef struct {
    Span first, name;
    bool has_body;
    GArray *words;
} Declaration;

static GArray *digests_new(void)
{
    return g_array_new(false, false, sizeof(Digest));
}

static void definition_free(void *pointer)
{
    Definition *definition = pointer;
    g_array_unref(definition->words);
    g_slist_free_full(definition->pastes, g_free);
    g_free(definition);
}

void outline_free(void *pointer)
{
    Outline *outline = pointer;
    g_ptr_array_unref(outline->definitions);
    g_array_unref(outline->other_words);
    g_free(outline->text);
    g_free(outline);
}

static Definition *add_definition(Outline *outline, Span name, GArray *words)
{
    Definition *definition = g_new(Definition, 1);
    *definition = (Definition){.name = name, .hash = word_hash(name), .words = words};
    g_ptr_array_add(outline->definitions, definition);
    return definition;
}

static bool is_inline_function(const Declaration *declaration, const char *last)
{
    const char *start = declaration->first.start;
    return declaration->has_body && *last == '}' && span_is(declaration->first, "static") &&
           memmem(start, (size_t)(declaration->name.start - start), "inline", strlen("inline"));
}

/* A name that begins otherwise may be an attribute, or a macro that declares something else. */
static bool is_prototype(const Declaration *declaration, const char *last)
{
    const char *start = declaration->first.start;
    return *last == ';' && last[-1] == ')' && g_ascii_islower(*declaration->name.start) &&
           !span_is(declaration->first, "typedef") && start + strcspn(start, "={") > last;
}

/* With a directive inside, or a macro's arguments before the name, its extent is in doubt. */
static bool is_plain(const Declaration *declaration, const char *last)
{
    const char *start = declaration->first.start;
    Span name = declaration->name;
    return name.start > start && last > name.start &&
           start + strcspn(start, "(,") == name.start + name.length &&
           !memchr(start, '#', (size_t)(last - start)) &&
           (is_inline_function(declaration, last) || is_prototype(declaration, last));
}

static void close_declaration(Outline *outline, Declaration *declaration, const char *last)
{
    GArray *words = declaration->words;
    if (declaration->name.start && last && !g_str_has_suffix(outline->path, ".c") &&
        is_plain(declaration, last)) {
        Definition *definition = add_definition(outline, declaration->name, g_array_copy(words));
        definition->start = (unsigned)(declaration->first.start - outline->text);
        definition->end = (unsigned)(last + 1 - outline->text);
    } else {
        g_array_append_vals(outline->other_words, words->data, words->len);
    }
    *declaration = (Declaration){.words = g_array_set_size(words, 0)};
}

/* The scanner leaves out a macro's parameters, so a_##x##_b comes as two words, and gives a_*_b*.
 */
static void note_paste(Definition *macro, Span word, Span previous)
{
    const char *after = word.start + word.length, *gap = previous.start + previous.length;
    bool continues = previous.start && gap[strspn(gap, " \t")] == '#' &&
                     gap + strspn(gap, " \t#_" G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS) >= after;
    if (!continues && !g_str_has_prefix(after + strspn(after, " \t"), "##"))
        return;
    if (!continues || !macro->pastes)
        macro->pastes = g_slist_prepend(macro->pastes, g_strdup(""));
    g_autofree char *begun = macro->pastes->data;
    macro->pastes->data = g_strdup_printf("%s%.*s*", begun, (int)word.length, word.start);
}

static void scan_definitions(Outline *outline)
{
    g_autoptr(GArray) words = digests_new();
    Declaration declaration = {.words = words};
    Definition *macro = NULL;
    Span previous = {0};
    Scanner scanner = scanner_new(outline->text);
    for (const char *terminator = NULL; scan_word(&scanner); terminator = scanner.terminator) {
        if (scanner.terminator != terminator)
            close_declaration(outline, &declaration, scanner.terminator);
        if (scanner.role == WORD_DEFINE)
            macro = add_definition(outline, scanner.word, digests_new());
        declaration.has_body |= scanner.role == WORD_FUNCTION && !scanner.parentheses;
        if (scanner.role != WORD_USE || (scanner.in_directive && !scanner.macro.start))
            continue;
        Digest word = word_hash(scanner.word);
        if (scanner.in_directive && macro) {
            g_array_append_val(macro->words, word);
            note_paste(macro, scanner.word, previous);
            previous = scanner.word;
            continue;
        }
        g_array_append_val(words, word);
        declaration.first = declaration.first.start ? declaration.first : scanner.word;
        declaration.name = declaration.name.start ? declaration.name : scanner.candidate;
    }
    close_declaration(outline, &declaration, scanner.terminator);
}

Outline *outline_read(const Files *disk, const char *path)
{
    Outline *outline = g_new(Outline, 1);
    *outline = (Outline){.path = path,
                         .definitions = g_ptr_array_new_with_free_func(definition_free),
                         .other_words = digests_new()};
    outline->text = files_read(disk, path, &outline->size);
    if (outline->text)
        scan_definitions(outline);
    return outline;
}
