#include "front/glossary.h"

#include "base/scan.h"

#define WORD_CHARACTERS "_" G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS

/* What stands between two terminators at file scope. */
typedef struct {
    Span first, name;
    const char *body;
    GArray *words;
} Declaration;

static GArray *digests_new(void)
{
    return g_array_new(false, false, sizeof(Digest));
}

static void definition_free(void *pointer)
{
    Defined *definition = pointer;
    g_array_unref(definition->words);
    g_slist_free_full(definition->pastes, g_free);
    g_free(definition);
}

void glossary_free(void *pointer)
{
    Glossary *glossary = pointer;
    g_ptr_array_unref(glossary->definitions);
    g_array_unref(glossary->other_words);
    g_free(glossary->text);
    g_free(glossary);
}

static Defined *add_definition(Glossary *glossary, Span name, GArray *words)
{
    Defined *definition = g_new(Defined, 1);
    *definition = (Defined){.name = name, .hash = word_hash(name), .words = words};
    g_ptr_array_add(glossary->definitions, definition);
    return definition;
}

static bool is_inline_function(const Declaration *declaration, const char *last)
{
    const char *start = declaration->first.start;
    return declaration->body && *last == '}' && span_is(declaration->first, "static") &&
           memmem(start, (size_t)(declaration->name.start - start), "inline", strlen("inline"));
}

/* A header may be part of a function's body. */
static bool begins_statement(Span word)
{
    return span_is(word, "return") || span_is(word, "else") || span_is(word, "do");
}

/* A name that begins otherwise may be an attribute, or a macro that declares something else. */
static bool is_prototype(const Declaration *declaration, const char *last)
{
    const char *start = declaration->first.start, *name = declaration->name.start;
    return !declaration->body && *last == ';' && last[-1] == ')' && g_ascii_islower(*name) &&
           !span_is(declaration->first, "typedef") && !begins_statement(declaration->first) &&
           start + strspn(start, WORD_CHARACTERS "* \t\r\n") > name &&
           !memchr(name, '=', (size_t)(last - name));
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

static void close_declaration(Glossary *glossary, Declaration *declaration, const char *last)
{
    GArray *words = declaration->words;
    if (declaration->name.start && last && !g_str_has_suffix(glossary->path, ".c") &&
        is_plain(declaration, last)) {
        Defined *definition = add_definition(glossary, declaration->name, g_array_copy(words));
        definition->start = (unsigned)(declaration->first.start - glossary->text);
        definition->body = declaration->body ? (unsigned)(declaration->body - glossary->text) : 0;
        definition->end = (unsigned)(last + 1 - glossary->text);
    } else {
        g_array_append_vals(glossary->other_words, words->data, words->len);
    }
    *declaration = (Declaration){.words = g_array_set_size(words, 0)};
}

/* The scanner leaves out a macro's parameters, so a_##x##_b comes as two words, and gives a_*_b*.
 */
static void note_paste(Defined *macro, Span word, Span previous)
{
    const char *after = word.start + word.length, *gap = previous.start + previous.length;
    bool continues =
        gap[strspn(gap, " \t")] == '#' && gap + strspn(gap, WORD_CHARACTERS " \t#") >= after;
    if (!continues && !g_str_has_prefix(after + strspn(after, " \t"), "##"))
        return;
    if (!continues || !macro->pastes)
        macro->pastes = g_slist_prepend(macro->pastes, g_strdup(""));
    g_autofree char *begun = macro->pastes->data;
    macro->pastes->data = g_strdup_printf("%s%.*s*", begun, (int)word.length, word.start);
}

/* After #define a b, a function that is written as a is used as b. */
static bool renames(const Defined *macro, Span word)
{
    const char *after = macro->name.start + macro->name.length;
    return after + strspn(after, " \t") == word.start && word_hash(word) != macro->hash;
}

static void scan_definitions(Glossary *glossary)
{
    g_autoptr(GArray) words = digests_new();
    Declaration declaration = {.words = words};
    Defined *macro = NULL;
    Span previous = {glossary->text, 0};
    Scanner scanner = scanner_new(glossary->text);
    for (const char *terminator = NULL; scan_word(&scanner); terminator = scanner.terminator) {
        if (scanner.terminator != terminator)
            close_declaration(glossary, &declaration, scanner.terminator);
        if (scanner.role == WORD_DEFINE)
            macro = add_definition(glossary, previous = scanner.word, digests_new());
        if (scanner.role == WORD_FUNCTION && !scanner.parentheses)
            declaration.body = scanner.at;
        if (scanner.role != WORD_USE || (scanner.in_directive && !scanner.macro.start))
            continue;
        Digest word = word_hash(scanner.word);
        if (scanner.in_directive && macro) {
            g_array_append_val(macro->words, word);
            note_paste(macro, scanner.word, previous);
            if (renames(macro, scanner.word))
                g_array_append_val(glossary->other_words, macro->hash);
            previous = scanner.word;
            continue;
        }
        g_array_append_val(words, word);
        declaration.first = declaration.first.start ? declaration.first : scanner.word;
        declaration.name = declaration.name.start ? declaration.name : scanner.candidate;
    }
    close_declaration(glossary, &declaration, scanner.terminator);
}

Glossary *glossary_new(const char *path, char *text, size_t size)
{
    Glossary *glossary = g_new(Glossary, 1);
    *glossary = (Glossary){.path = path,

                           .size = size,
                           .definitions = g_ptr_array_new_with_free_func(definition_free),
                           .other_words = digests_new()};
    glossary->text = text;
    if (text)
        scan_definitions(glossary);
    return glossary;
}
