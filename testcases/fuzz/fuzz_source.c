/* The quick passes over C text: the scanner, the index, glossaries, listings and suppression
 * comments. */
#include "fuzz.h"

#include "base/comments.h"
#include "external/listing.h"
#include "front/interface.h"
#include "load/summary.h"
#include "results/directive.h"

static void scan(const char *text)
{
    static Summarizer *summarizer;
    if (!summarizer)
        summarizer = summarizer_new(pattern_printf("^pte_t$"));
    g_autofree Summary *summary = summarize(summarizer, "file.c", 1, text);
    const char *end = text + strlen(text);
    for (Scanner scanner = scanner_new(text); scan_word(&scanner);) {
        g_assert(scanner.word.start >= text && scanner.word.start + scanner.word.length <= end);
        g_assert(scanner.role >= WORD_INCLUDE ||
                 summary_may_mention(summary, word_hash(scanner.word)));
    }
}

static void gloss(const char *text)
{
    Glossary *made = glossary_new("file.h", g_strdup(text), strlen(text));
    unsigned end = 0;
    EACH (const Defined, definition, made->definitions) {
        g_assert(!definition->end ||
                 (end <= definition->start && definition->start < definition->end &&
                  definition->end <= made->size));
        end = MAX(end, definition->end);
    }
    interface_digest(0, made);
    glossary_free(made);
}

static void list(const char *bytes, size_t size)
{
    g_autoptr(Listing) listing =
        listing_new("file.c", g_string_free(g_string_new_len(bytes, (gssize)size), false), size);
    EACH (const Part, part, listing->parts) {
        g_assert(part->start <= part->end && part->end <= size && part->first <= part->last);
        g_assert(part_line_start(listing, part, part->last) <= part->end);
        g_assert(part_name(listing, part) && listing_part_at(listing, part->first));
        g_assert(listing_arm_at(listing, part->first).condition);
    }
    g_free(listing_excerpt(listing, listing->parts));
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t size)
{
    g_autofree char *text = g_strndup(bytes, size), *code = without_comments(text);
    g_assert(strlen(code) == strlen(text));
    g_array_unref(find_directives(text));
    scan(text);
    gloss(text);
    list(bytes, size);
    return 0;
}
